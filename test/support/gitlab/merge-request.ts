// One merge request as GitLab keeps it, over a real bare repository, refusing what GitLab refuses.
import { createHash } from "node:crypto";
import { Refusal } from "../forge/api-server.ts";

const USERS = ["author", "reviewer", "second", "stranger", "guest", "project_9_bot_1"];
export const userOf = (username) => ({ id: USERS.indexOf(username) + 1, username });
const ACCESS = { stranger: undefined, guest: 10 };
export const MEMBERS = USERS.map((name) => ({
  ...userOf(name),
  access_level: name in ACCESS ? ACCESS[name] : 30,
})).filter((it) => it.access_level);

/** GitLab skips code spans, blocks of three backticks at the margin, HTML and quotes, in this order. */
const COMMANDS =
  /^```[^]+?\n```$|`\n*[^\n]+?\n*`|^<[^>]+?>\n[^]+?\n<\/[^>]+?>$|^>>>[^]+?\n>>>$|^\/(merge|approve|close)(?: [^\n]*)?$/gim;

const badPosition = (field) =>
  new Refusal(400, `400 Bad request - Note {:${field}=>["must be a valid line code"]}`);

export class MergeRequest {
  url = "https://gitlab.example/gitlab/acme/web/shop/-/merge_requests/7";
  state = "opened";
  sourceProject = 9;
  discussions = [];
  drafts = [];
  approvers = new Set();
  reviewerStates = new Map();
  /** The quick actions that were run. */
  commands = [];
  /** Set while a push has not been worked through. */
  isBehind = false;
  origin;
  #versions = [];
  #serial = 1000;

  constructor(origin) {
    this.origin = origin;
  }

  get head() {
    return this.origin.read("refs/heads/topic").trim();
  }

  /** Newest first. */
  get versions() {
    const { head } = this;
    if (this.#versions[0]?.head_commit_sha !== head && !this.isBehind) {
      const [base, start] = this.origin
        .sh(`git merge-base main ${head}; git rev-parse main`)
        .split("\n");
      const diffs = this.origin.sh(`git diff -M -U99999 ${base} ${head}`);
      this.#versions.unshift({
        base_commit_sha: base,
        start_commit_sha: start,
        head_commit_sha: head,
        created_at: this.#now(),
        diffs: filesIn(this.origin.sh(`git diff -M ${base} ${head}`)),
        unfolded: filesIn(diffs),
      });
    }
    return this.#versions;
  }

  describe() {
    const [{ base_commit_sha, start_commit_sha, head_commit_sha }] = this.versions;
    return {
      iid: 7,
      web_url: this.url,
      title: "Add a",
      state: this.state,
      author: userOf("author"),
      sha: this.head,
      source_branch: "topic",
      target_branch: "main",
      source_project_id: this.sourceProject,
      diff_refs: {
        base_sha: base_commit_sha,
        start_sha: start_commit_sha,
        head_sha: head_commit_sha,
      },
    };
  }

  get notes() {
    return this.discussions.flatMap(({ notes }) => notes).filter(({ system }) => !system);
  }

  get bodies() {
    return this.notes.map(({ body }) => body);
  }

  /** The position of lines of the head, for notes that a test types. */
  at(path, lines, old_path = path) {
    const { base_sha, start_sha, head_sha } = this.describe().diff_refs;
    return {
      position_type: "text",
      base_sha,
      start_sha,
      head_sha,
      old_path,
      new_path: path,
      ...lines,
    };
  }

  discuss(login, { body, position, ...more }, individual_note = false) {
    if (position) this.#check(position);
    const note = this.#note(login, body, { position, resolvable: !individual_note, ...more });
    const discussion = {
      id: createHash("sha1").update(`${note.id}`).digest("hex"),
      individual_note,
      notes: [note],
    };
    this.discussions.push(discussion);
    return discussion;
  }

  reply(login, id, { body, ...more }) {
    const { notes } = Object.assign(this.find(id), { individual_note: false });
    const [first] = notes;
    const note = this.#note(login, body, {
      position: first.position,
      resolved: first.resolved,
      ...more,
    });
    notes.push(note);
    for (const it of notes) it.resolvable = !it.system;
    return note;
  }

  edit(login, id, noteId, { body }) {
    const note = this.find(id).notes.find((it) => it.id === Number(noteId));
    if (note.author.username !== login) throw new Refusal(403, "403 Forbidden");
    return Object.assign(note, { body: this.#run(body), updated_at: this.#now() });
  }

  remove(id, noteId) {
    const discussion = this.find(id);
    discussion.notes = discussion.notes.filter((it) => it.id !== Number(noteId));
    this.discussions = this.discussions.filter(({ notes }) => notes.length > 0);
    return {};
  }

  resolve(login, id, { resolved }) {
    const discussion = this.find(id);
    if (login in ACCESS) throw new Refusal(403, "403 Forbidden");
    if (discussion.individual_note)
      throw new Refusal(400, "400 Bad request - Discussion is not resolvable");
    const resolution = {
      resolved,
      resolved_by: resolved ? userOf(login) : null,
      resolved_at: resolved ? this.#now() : null,
    };
    for (const note of discussion.notes) Object.assign(note, resolution);
    return discussion;
  }

  approve(login, { sha } = {}) {
    if (sha !== undefined && sha !== this.head)
      throw new Refusal(409, "SHA does not match HEAD of source branch");
    if (login === "author" || login in ACCESS || this.approvers.has(login))
      throw new Refusal(401, "401 Unauthorized");
    this.approvers.add(login);
    return this.notice(login, "approved this merge request");
  }

  unapprove(login) {
    if (!this.approvers.delete(login)) throw new Refusal(404, "404 Not found");
    return this.notice(login, "unapproved this merge request");
  }

  requestChanges(login) {
    this.reviewerStates.set(login, "requested_changes");
    this.notice(login, "requested changes");
  }

  /** A system note. Any push before it is worked through first. */
  notice(login, body) {
    this.describe();
    return this.discuss(login, { body, system: true }, true);
  }

  find(id) {
    const discussion = this.discussions.find((it) => it.id === id);
    if (!discussion) throw new Refusal(404, "404 Discussion Not Found");
    return discussion;
  }

  #check({
    position_type,
    base_sha,
    start_sha,
    head_sha,
    old_path,
    new_path,
    line_range,
    ...lines
  }) {
    const version = this.versions.find(
      (it) =>
        `${it.base_commit_sha}${it.start_commit_sha}${it.head_commit_sha}` ===
        `${base_sha}${start_sha}${head_sha}`,
    );
    const file = version?.unfolded.find(
      (it) => it.old_path === old_path && it.new_path === new_path,
    );
    if (!file) throw badPosition("position");
    if (position_type === "file") return;
    const rows = rowsOf(file);
    const rowAt = ({ old_line, new_line }) =>
      rows.find((it) => it.old_line === old_line && it.new_line === new_line);
    if (!rowAt(lines)) throw badPosition("line_code");
    for (const edge of line_range ? [line_range.start, line_range.end] : []) {
      const row = rowAt(edge);
      if (row?.line_code !== edge.line_code || edge.type !== (row.old_line ? "old" : "new"))
        throw badPosition("line_range");
    }
  }

  #note(login, body, more) {
    const at = this.#now();
    return {
      id: this.#serial,
      body: this.#run(body),
      author: userOf(login),
      created_at: at,
      updated_at: at,
      system: false,
      resolved: false,
      ...more,
    };
  }

  /** Runs the quick actions of a body, and gives what is left of it. */
  #run(body) {
    const left = body
      .replaceAll("\r", "")
      .replace(COMMANDS, (all, command) => (command ? (this.commands.push(command), "") : all));
    if (left.trim() === "") throw new Refusal(202, "Commands applied");
    return left;
  }

  #now() {
    return new Date(Date.UTC(2025, 0, 1) + ++this.#serial * 60_000).toISOString();
  }
}

function filesIn(patch) {
  return patch
    .split(/^diff --git /m)
    .slice(1)
    .map((part) => {
      const [, old_path, new_path] = /^a\/(.*) b\/(.*)/.exec(part);
      return { old_path, new_path, diff: /^@@[^]*/m.exec(part)?.[0] ?? "" };
    });
}

/** The lines of a file's diff in one hunk. */
function rowsOf({ new_path, diff }) {
  const [header, ...lines] = diff.trimEnd().split("\n");
  let [old, now] = /^@@ -(\d+)\S* \+(\d+)/.exec(header).slice(1).map(Number);
  const hash = createHash("sha1").update(new_path).digest("hex");
  return lines.map((line) => ({
    line_code: `${hash}_${old}_${now}`,
    old_line: line.startsWith("+") ? undefined : old++,
    new_line: line.startsWith("-") ? undefined : now++,
  }));
}
