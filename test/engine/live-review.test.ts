import { test } from "uvu";
import * as assert from "uvu/assert";
import { setTimeout as sleep } from "node:timers/promises";
import {
  addNote,
  applySuggestions,
  diffReview,
  openLiveReview,
  refreshReview,
  showReview,
} from "../../lib/index.ts";
import { topicRepo } from "../support/sandbox.ts";

const opened: { close(): void }[] = [];
test.after.each(() => opened.splice(0).forEach((live) => live.close()));

async function open(repo) {
  const live = await openLiveReview(repo.options);
  opened.push(live);
  return live;
}

const lines = async (live) =>
  (await showReview(live.options)).notes.map(({ anchor }) => anchor.current?.start);

test("a live review answers as a fresh read does, at once after any kind of change", async () => {
  const repo = topicRepo();
  repo.add("a.ts:20");
  const live = await open(repo);
  for (const change of [
    "true",
    "git review add a.ts:5 -m Second",
    "sed -i 1d a.ts",
    "sed -i 's/basalt/BASALT/' a.ts",
    "mkdir -p new/deep; echo x > new/deep/file",
    "echo y > new/deep/file",
    "echo new > .git/info/exclude",
    "git commit -qam Edit",
    "git commit -q --amend -m Reworded",
    "git pack-refs --all; git gc -q --prune=now",
    "git config review.base topic~1",
    "git config --unset review.base; git config --global review.base topic~1",
    "git switch -q main",
    "git switch -q --detach topic",
    "git switch -q topic; git review delete --yes",
  ]) {
    // Once file times have settled, the second read is answered from what is kept.
    for (const pause of [40, 0]) await sleep(pause).then(() => showReview(live.options));
    repo.sh(change);
    assert.equal(await showReview(live.options), await showReview(repo.options), change);
  }
});

test("the fold is kept while the tips stand, and the placements while nothing changes", async () => {
  const repo = topicRepo();
  repo.add("a.ts:20");
  const live = await open(repo);
  const origin = async () => (await showReview(live.options)).notes[0].anchor.origin;
  const current = async () => (await showReview(live.options)).notes[0].anchor.current;
  const first = await origin();
  repo.prepend("a.ts", 2);
  await sleep(60);
  assert.is(await origin(), first);
  assert.is(await current(), await current());
  repo.add("a.ts:3");
  assert.is.not(await origin(), first);
});

test("notes follow unsaved text, and one added there lands rightly once it is saved", async () => {
  const repo = topicRepo();
  repo.add("a.ts:20");
  const live = await open(repo);
  const typed = `// one\n// two\n${repo.read("a.ts")}`;
  live.setUnsaved("a.ts", typed.replaceAll("\n", "\r\n"));
  assert.throws(() => live.setUnsaved("./a.ts", typed), /inside the repository/);
  live.setUnsaved("not-in-git.env", "SECRET=1\n");
  assert.equal(await lines(live), [22]);
  const { files } = await diffReview(live.options);
  assert.equal(
    files.map(({ path, hunks }) => [path, hunks[0].lines[0].text]),
    [["a.ts", "// one"]],
  );

  await addNote({ path: "a.ts", start: 12, body: "On the tenth" }, live.options);
  await refreshReview(live.options);
  assert.is(repo.json("show").review.versions.length, 1);
  assert.equal(repo.places(), ["exact a.ts:20", "moved a.ts:10"]);
  repo.write("a.ts", typed).sh("git gc -q --prune=now");
  live.setUnsaved("a.ts", null);
  assert.equal(await lines(live), [22, 12]);
});

test("a suggestion is applied to the file on disk, whatever is unsaved", async () => {
  const repo = topicRepo();
  const id = repo.add("a.ts:2 --suggest second");
  const live = await open(repo);
  live.setUnsaved("a.ts", `// typed\n${repo.read("a.ts")}`);
  await applySuggestions([id], live.options);
  assert.is(repo.read("a.ts").split("\n")[1], "second");
});

test("a watcher hears of notes and of code", async () => {
  const repo = topicRepo();
  const live = await open(repo);
  let hear: (change: string) => void = () => {};
  const next = () => new Promise((resolve) => (hear = resolve));
  await live.watch((change) => hear(change));
  const note = next();
  repo.add("a.ts:1");
  assert.is(await note, "notes");
  const code = next();
  repo.prepend("a.ts", 1);
  assert.is(await code, "code");
  const setting = next();
  repo.sh("git config review.base topic");
  assert.is(await setting, "code");
});

test("warnings are repeated with each answer that is kept", async () => {
  const repo = topicRepo();
  repo.add("a.ts:1");
  repo.sh("git update-ref refs/reviews/$(git config branch.topic.review)/stray HEAD");
  const live = await open(repo);
  const warnings: string[] = [];
  await sleep(60);
  for (let read = 0; read < 3; read++)
    await showReview({ ...live.options, onWarning: (it) => warnings.push(it) });
  assert.is(warnings.filter((it) => it.includes("stray")).length, 3);
});

test.run();
