// One pull request as GitHub keeps it, over a real bare repository, refusing what GitHub refuses.
import { Refusal } from "../forge/api-server.ts";

const invalid = (reason) => new Refusal(422, "Unprocessable Entity", [reason]);
const STATES = { COMMENT: "COMMENTED", APPROVE: "APPROVED", REQUEST_CHANGES: "CHANGES_REQUESTED" };

export class PullRequest {
  number = 7;
  author = "author";
  branch = "topic";
  headRef = "topic";
  headRepository = "acme/shop";
  baseBranch = "main";
  merged = false;
  inline = [];
  general = [];
  reviews = [];
  /** Who resolved each thread, by the id of its first comment. */
  resolved = new Map();
  origin;
  /** Ids need more than 32 bits. */
  #serial = 2 ** 33;
  #diffs = new Map();

  constructor(origin) {
    this.origin = origin;
  }

  get url() {
    return `https://github.example/acme/shop/pull/${this.number}`;
  }

  get head() {
    return this.origin.sh(`git rev-parse ${this.headRef}`).trim();
  }

  describe() {
    const base = this.origin.sh(`git rev-parse ${this.baseBranch}`).trim();
    return {
      number: this.number,
      html_url: this.url,
      title: "Add a",
      state: this.merged ? "closed" : "open",
      merged: this.merged,
      user: { login: this.author },
      head: { sha: this.head, ref: this.branch, repo: { full_name: this.headRepository } },
      base: { sha: base, ref: this.baseBranch, repo: { full_name: "acme/shop" } },
    };
  }

  files(commit = this.head) {
    if (this.#diffs.has(commit)) return this.#diffs.get(commit);
    const diff = this.origin.sh(`git diff -M ${this.baseBranch}...${commit}`);
    const files = diff
      .split(/^diff --git /m)
      .slice(1)
      .map((part) => {
        const [, old, filename] = /^a\/(.*) b\/(.*)/.exec(part);
        const patch = /^@@[^]*(?=\n)/m.exec(part)?.[0];
        return { filename, patch, previous_filename: old === filename ? undefined : old };
      });
    return this.#diffs.set(commit, files).get(commit);
  }

  /** Every body that readers see. */
  get bodies() {
    return [...this.inline, ...this.general, ...this.reviews].map(({ body }) => body);
  }

  comment(login, fields, review = null) {
    this.#checkDraft(login);
    return this.#store(login, this.#place(fields), review);
  }

  reply(login, id, { body }) {
    this.#checkDraft(login);
    const first = this.inline.find((it) => it.id === Number(id));
    if (!first) throw new Refusal(404, "Not Found");
    if (first.in_reply_to_id) throw invalid("Replies to replies are not supported");
    return this.#store(login, { ...first, body: checked(body), in_reply_to_id: first.id }, null);
  }

  say(login, { body }) {
    const comment = { body: checked(body), ...this.#stamp(login, "issuecomment-") };
    this.general.push(comment);
    return comment;
  }

  edit(list, id, { body }) {
    const comment = list.find((it) => it.id === Number(id));
    if (!comment) throw new Refusal(404, "Not Found");
    return Object.assign(comment, { body: checked(body), updated_at: this.#now() });
  }

  review(login, { event, body = "", commit_id = this.head, comments = [] }) {
    this.#checkDraft(login);
    if (event !== "APPROVE" && event !== undefined) checked(body);
    if (login === this.author && (event === "APPROVE" || event === "REQUEST_CHANGES"))
      throw invalid(`Can not ${event.toLowerCase().replace("_", " ")} your own pull request`);
    if (login === "github-actions[bot]" && event === "APPROVE")
      throw invalid("GitHub Actions is not permitted to approve pull requests.");
    if (comments.length > 30) throw new Refusal(502, "Server Error");
    const commits = this.#commits();
    const placed = comments.map((comment) => this.#place({ ...comment, commit_id }, commits));
    const { created_at, updated_at: _, ...stamp } = this.#stamp(login, "pullrequestreview-");
    const review = {
      ...stamp,
      body,
      commit_id,
      state: STATES[event] ?? "PENDING",
      submitted_at: created_at,
    };
    this.reviews.push(review);
    for (const comment of placed) this.#store(login, comment, review.id);
    return review;
  }

  remove(list, id) {
    list.splice(
      list.findIndex((it) => it.id === Number(id)),
      1,
    );
    return {};
  }

  #commits() {
    return this.origin.sh(`git rev-list ${this.baseBranch}..${this.headRef}`).split("\n");
  }

  #place(
    { body, commit_id = this.head, path, line, side = "RIGHT", start_line, subject_type },
    commits = this.#commits(),
  ) {
    if (!commits.includes(commit_id)) throw invalid("commit_id is not part of the pull request");
    if ((line === undefined) !== (subject_type === "file") || subject_type === "line")
      throw invalid('No subschema in "oneOf" matched');
    const file = this.files(commit_id).find(({ filename }) => filename === path);
    if (!file) throw invalid("Path could not be resolved");
    if (start_line >= line) throw invalid("start line must precede the end line");
    const [first, last] = [start_line ?? line, line].map((it) => hunkUpTo(file.patch, side, it));
    if (line !== undefined && (!first || !last)) throw invalid("Line could not be resolved");
    if (first?.[0] !== last?.[0])
      throw invalid("start line must be part of the same hunk as the line");
    return {
      body: checked(body),
      path,
      side,
      subject_type: subject_type ?? "line",
      diff_hunk: last?.join("\n") ?? "",
      commit_id,
      line: line ?? 1,
      start_line: start_line ?? null,
      start_side: start_line ? side : null,
      original_commit_id: commit_id,
      original_line: line ?? 1,
      original_start_line: start_line ?? null,
    };
  }

  #store(login, placed, review) {
    const comment = {
      ...placed,
      ...this.#stamp(login, "discussion_r"),
      pull_request_review_id: review,
    };
    this.inline.push(comment);
    return comment;
  }

  #checkDraft(login) {
    if (this.reviews.some(({ state, user }) => state === "PENDING" && user.login === login))
      throw invalid("User can only have one pending review per pull request");
  }

  #now() {
    return new Date(Date.UTC(2025, 0, 1) + (++this.#serial % 2 ** 33) * 1000).toISOString();
  }

  #stamp(login, prefix) {
    const [at, id] = [this.#now(), this.#serial];
    return {
      id,
      node_id: `node${id}`,
      html_url: `${this.url}#${prefix}${id}`,
      user: { login, type: login.endsWith("[bot]") ? "Bot" : "User" },
      author_association: ["stranger", "private"].includes(login) ? "NONE" : "MEMBER",
      created_at: at,
      updated_at: at,
    };
  }
}

function checked(body) {
  if (!body) throw invalid("Body is required");
  if (body.length > 65_536) throw invalid("Body is too long (maximum is 65536 characters)");
  return body;
}

/** The lines of the hunk that shows `line`, down to that line. */
function hunkUpTo(patch = "", side, line) {
  for (const hunk of patch.split(/\n(?=@@)/).filter(Boolean)) {
    const lines = hunk.split("\n");
    let at = Number(/^@@ -(\d+)\S* \+(\d+)/.exec(hunk)[side === "LEFT" ? 1 : 2]);
    const own = side === "LEFT" ? /^[ -]/ : /^[ +]/;
    const index = lines.findIndex((text) => own.test(text) && at++ === line);
    if (index > 0) return lines.slice(0, index + 1);
  }
  return undefined;
}
