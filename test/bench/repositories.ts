import { latest } from "../../lib/core/review/order.ts";
import { encodeEvent } from "../../lib/formats/store/stored-review.ts";
import { addNote, addNotes } from "../../lib/index.ts";
import { objectWriter } from "../../lib/io/git/object-writer.ts";
import { swapRefs } from "../../lib/io/git/refs.ts";
import { withRepository } from "../../lib/io/git/repository.ts";
import { fileKey, readStoredReview } from "../../lib/io/store/read.ts";
import { prepareTip } from "../../lib/io/store/write.ts";
import { findWriter } from "../../lib/io/store/writer.ts";
import { emptyRepo, source } from "../support/sandbox.ts";

const LINES = 200;

export const pathOf = (at) => `lib/${at % 20}/file-${at}.ts`;

/** A branch that adds `files` files of 200 lines, to a base of `others` small ones. */
export function changeOf(files, others = 1) {
  const repo = emptyRepo();
  const add = (path, text) => `M 100644 inline ${path}\ndata ${text.length}\n${text}\n`;
  const commit = (branch, from, count, file) =>
    `commit refs/heads/${branch}\ncommitter Author <author@example.com> 0 +0000\ndata 4\nWork\n${from}${Array.from({ length: count }, (_, at) => file(at)).join("")}\n`;
  const base = commit("main", "", others, (at) => add(`base/${at % 500}/${at}.txt`, `${at}\n`));
  const topic = commit("topic", "from refs/heads/main\n", files, (at) =>
    add(pathOf(at), source(LINES, at)),
  );
  // Files as new as the index would be hashed again by every `git status`.
  repo.sh(
    "git fast-import --quiet; git checkout -qf topic; sleep 1; git update-index -q --refresh",
    base + topic,
  );
  return repo;
}

export function notesOn(files, count) {
  return Array.from({ length: count }, (_, at) => ({
    path: pathOf(at % files),
    start: 1 + ((Math.floor(at / files) * 7 + at) % LINES),
    body: `Note ${at}: is this still needed, now that the caller checks it too?`,
  }));
}

export async function withBatch(files, count, others?) {
  const repo = changeOf(files, others);
  await addNotes(notesOn(files, count), repo.options);
  return repo;
}

/**
 * The store as `count` separate adds leave it, each with its own commit and loose objects. The events of a
 * batch are replayed through the store's own writer, as reading the review before each would take hours.
 */
export async function oneByOne(files, count) {
  const repo = await withBatch(files, count);
  const { id } = repo.json("list").reviews[0];
  await withRepository(repo.options, async (opened) => {
    const [all, writer, objects] = [
      await readStoredReview(opened, id),
      findWriter(opened.config) ?? "",
      objectWriter(opened),
    ];
    const stored = { ...all, entries: all.entries.filter(({ event }) => event?.type !== "note") };
    const byLine = new Map(stored.entries.map((entry) => [entry.line, entry]));
    // As a read would, so that each add writes only the last file of events again.
    const remembering = {
      ...objects,
      async blob(text) {
        const oid = await objects.blob(text);
        const entries = text.split("\n").flatMap((line) => byLine.get(line) ?? []);
        stored.files.set(fileKey(entries), oid);
        return oid;
      },
    };
    let updates;
    for (const { event } of all.entries) {
      if (event?.type !== "note") continue;
      const { id: _, ...data } = event;
      const entry = encodeEvent({
        ...data,
        parents: updates ? [stored.entries.at(-1)?.id ?? ""] : latest(stored.entries),
      });
      byLine.set(entry.line, entry);
      updates = await prepareTip(opened, remembering, stored, {
        writer,
        author: event.author,
        message: "note\n",
        entries: [entry],
        blobs: [],
      });
      stored.entries.push(entry);
      stored.tips = [{ ...stored.tips[0], oid: updates[0].to }];
    }
    await objects.flush();
    await swapRefs(opened, updates);
  });
  return repo;
}

export function shiftEveryFile(repo, files) {
  for (let at = 0; at < files; at++) repo.prepend(pathOf(at), 3);
  repo.amend();
  repo.sh("sleep 1; git update-index -q --refresh");
}

export async function withReviews(count) {
  const repo = changeOf(5);
  repo.sh(
    "git update-ref --stdin",
    Array.from({ length: count }, (_, at) => `create refs/heads/work-${at} topic\n`).join(""),
  );
  for (let at = 0; at < count; at++)
    await addNote(notesOn(5, 1)[0], { ...repo.options, review: `work-${at}` });
  return repo;
}

/** The same change and comments, in git-appraise's own format. */
export function appraised(files, count) {
  const repo = changeOf(files);
  repo.sh(
    "git config user.email author@example.com; git appraise request -quiet -m Review -target refs/heads/main",
  );
  const commit = repo.sh("git rev-parse HEAD").trim();
  const comments = notesOn(files, count).map(({ path, start, body }, at) => ({
    timestamp: `${1_700_000_000 + at}`,
    author: "author@example.com",
    location: { commit, path, range: { startLine: start } },
    description: body,
  }));
  if (count > 0)
    repo.sh(
      "git notes --ref devtools/discuss add -F - HEAD",
      comments.map((it) => `${JSON.stringify(it)}\n`).join(""),
    );
  return repo;
}
