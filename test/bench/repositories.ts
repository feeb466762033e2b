import { appendFileSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { deflateSync } from "node:zlib";
import { digest, pathHash } from "../../lib/core/digest.ts";
import { reviewId } from "../../lib/core/review/ids.ts";
import { inFoldOrder } from "../../lib/core/review/order.ts";
import { tipMessage } from "../../lib/engine/catalog/tip-message.ts";
import { storeChanges } from "../../lib/engine/write/store.ts";
import { encodeEvent } from "../../lib/formats/store/stored-review.ts";
import { addNote, addNotes } from "../../lib/index.ts";
import { swapRefs } from "../../lib/io/git/refs.ts";
import { objectId, withRepository } from "../../lib/io/git/repository.ts";
import { emptyStoredReview, readStoredReview } from "../../lib/io/store/read.ts";
import { moveOwnTip } from "../../lib/io/store/write.ts";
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
  repo.sh("git fast-import --quiet; git checkout -qf topic", base + topic);
  return settled(repo);
}

/** Makes the files older than the index, or every `git status` would hash them again. */
export function settled(repo) {
  repo.sh("git ls-files -z | xargs -0 touch -t 202001010000; git update-index -q --refresh");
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
 * The store as `count` separate adds leave it. They end in the same tree as a batch, so the batch is given
 * their history: a commit and loose objects for each note. Really adding each would take hours.
 */
export async function oneByOne(files, count) {
  const repo = await withBatch(files, count);
  const { id } = repo.json("list").reviews[0];
  await withRepository(repo.options, async (opened) => {
    const stored = await readStoredReview(opened, id);
    const [{ oid: batch, writer }] = stored.tips;
    const root = new Map(await opened.objects.tree(batch));
    const lastIds = new Set([...stored.files.keys()].map((key) => key.slice(-32)));
    const write = (type, data) => writeLoose(opened, type, Buffer.from(data));
    const finished: Buffer[] = [];
    let [text, tree, tip] = ["", "", ""];
    for (const { id: event, line } of inFoldOrder(stored.entries)) {
      const blob = write("blob", (text += `${line}\n`));
      const file = treeLine(`${blob}.jsonl`, { mode: "100644", oid: blob });
      const events = Buffer.concat([...finished, file].sort((a, b) => a.compare(b)));
      root.set("events", { mode: "040000", oid: write("tree", events) });
      tree = write("tree", Buffer.concat([...root].map(([name, it]) => treeLine(name, it))));
      const person = "Author <author@example.com> 0 +0000";
      const parent = tip && `parent ${tip}\n`;
      tip = write(
        "commit",
        `tree ${tree}\n${parent}author ${person}\ncommitter ${person}\n\nnote\n`,
      );
      if (!lastIds.has(event)) continue;
      finished.push(file);
      text = "";
    }
    if (tree !== (await opened.objects.commit(batch))?.tree)
      throw new Error("the last commit does not have the batch's tree");
    await swapRefs(opened, moveOwnTip(opened, id, writer, tip));
  });
  return repo;
}

function treeLine(name, { mode, oid }) {
  return Buffer.concat([Buffer.from(`${Number(mode)} ${name}\0`), Buffer.from(oid, "hex")]);
}

/** Unlike the store's own writer, it neither compresses nor waits for the disk. */
function writeLoose(repo, type, data) {
  const oid = objectId(repo, type, data);
  const file = join(repo.objectDir, oid.slice(0, 2), oid.slice(2));
  if (existsSync(file)) return oid;
  const object = Buffer.concat([Buffer.from(`${type} ${data.length}\0`), data]);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, deflateSync(object, { level: 0 }));
  return oid;
}

export function shiftEveryFile(repo, files) {
  for (let at = 0; at < files; at++) repo.prepend(pathOf(at), 3);
  repo.amend();
  settled(repo);
}

export async function withReviews(count) {
  const repo = changeOf(5);
  repo.sh(
    "git update-ref --stdin",
    Array.from({ length: count }, (_, at) => `create refs/heads/work-${at} topic\n`).join(""),
  );
  await reviewEachBranch(repo, count, notesOn(5, 1)[0]);
  return repo;
}

/**
 * Gives the branches `work-0`, `work-1` and so on a review with one note each. The first is really added, and
 * the others are copies with their own branch and head, stored in one write.
 * @param pathAt the file that a branch changes, if they differ
 */
export async function reviewEachBranch(repo, count, note, pathAt?) {
  const { review } = await addNote(note, { ...repo.options, review: "work-0" });
  await withRepository(repo.options, async (opened) => {
    const first = await readStoredReview(opened, review.id);
    const events = inFoldOrder(first.entries).flatMap(({ event }) => event ?? []);
    const additions = Array.from({ length: count - 1 }, (_, before) => {
      const [at, branch] = [before + 1, `work-${before + 1}`];
      const id = reviewId({ label: branch, name: branch }, 1);
      const head = opened.refs.oids.get(`refs/heads/${branch}`) ?? "";
      const source = { kind: "branch", branch } as const;
      const code = pathAt && {
        head,
        fingerprint: digest(head),
        pathHashes: [pathHash(pathAt(at))],
      };
      let parents: string[] = [];
      const entries = events.map(({ id: _id, ...event }) => {
        const own = { start: { source }, version: code }[event.type];
        const entry = encodeEvent({ ...event, ...own, parents });
        parents = [entry.id];
        return entry;
      });
      appendFileSync(join(opened.gitDir, "config"), `[branch "${branch}"]\n\treview = ${id}\n`);
      const [{ author }, message] = [events[0], tipMessage(id, "note", source, head)];
      return { stored: emptyStoredReview(id), author, message, entries, blobs: [...first.blobs] };
    });
    await storeChanges(opened, () => Promise.resolve({ result: null, additions }));
  });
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
