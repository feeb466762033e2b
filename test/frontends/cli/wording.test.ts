import { test } from "uvu";
import * as assert from "uvu/assert";
import { addNote } from "../../../lib/actions/add.ts";
import { decideNotes } from "../../../lib/actions/decide.ts";
import { replyToNote } from "../../../lib/actions/reply.ts";
import { showReview } from "../../../lib/actions/show.ts";
import { reviewStatus } from "../../../lib/actions/status.ts";
import { markViewed } from "../../../lib/actions/viewed.ts";
import { likelyCommands } from "../../../lib/frontends/cli/unknown-command.ts";
import { drawStatus } from "../../../lib/frontends/cli/views/status.ts";
import { palette } from "../../../lib/frontends/terminal/palette.ts";
import { drawFolded } from "../../../lib/frontends/terminal/thread.ts";
import { topicRepo } from "../../support/sandbox.ts";

const LOOK = { paint: palette(false), columns: 80, now: Date.now(), prefix: "" };
const REVIEWER = { author: { name: "Reviewer", email: "reviewer@example.com" } };

test("a command is guessed from a slip or another tool's name, and never from afar", () => {
  const names = ["add", "show", "context", "close", "resolve", "reopen", "request-changes"];
  const cases = {
    comment: ["add"],
    blame: [],
    shwo: ["show"],
    resolv: ["resolve"],
    requestchange: ["request-changes"],
    req: ["request-changes"],
  };
  for (const [word, meant] of Object.entries(cases))
    assert.equal(likelyCommands(word, names), meant);
});

test("options may come before the command, with their values", () => {
  const repo = topicRepo();
  repo.sh("git review --color never -m show --severity high add");
  assert.not.match(repo.sh("git review --color never show"), "\x1b");
  assert.match(repo.sh("git review --color show"), "\x1b");
});

test("a settled thread folds to its question and its answer", async () => {
  const repo = topicRepo();
  const question = "Why is this read twice, here and in the loop below it?";
  const [{ id }] = (await addNote({ body: question }, repo.options)).notes;
  await replyToNote(id, "The cache may be cold.", repo.options);
  await decideNotes("resolve", [id], repo.options);
  const line = drawFolded(LOOK, (await showReview(repo.options)).notes[0]);
  assert.match(line, /resolved {2}Why is this read tw.*… → The cache may be cold\.$/);
  assert.is(line.length, 80);
});

test("status leads with what its reader must do, and says when the change has landed", async () => {
  const repo = topicRepo();
  await addNote({ path: "a.ts", start: 1, body: "Why?" }, { ...repo.options, ...REVIEWER });
  const labels = async (options = {}) =>
    drawStatus(await reviewStatus({ ...repo.options, ...options }), LOOK)
      .slice(2)
      .flatMap((line) => /^\w+( you)?/.exec(line)?.[0] ?? []);
  assert.equal(await labels(), ["For you", "New", "Notes", "Code"]);
  assert.equal(await labels(REVIEWER), ["Files", "Notes", "Code"]);
  repo.sh("git switch -q main; git merge -q --squash topic; git commit -qm Squashed");
  assert.is((await labels({ review: "topic" }))[0], "Landed");
});

test("a diff since a version does not speak of viewing", async () => {
  const repo = topicRepo();
  await markViewed(["a.ts"], repo.options);
  repo.prepend("a.ts", 1);
  assert.not.match(repo.sh("git review diff --since 1 --stat"), "viewed");
});

test("a note on a huge line fits a small budget, and says that the line is cut", async () => {
  const repo = topicRepo().write("min.js", `${"x;".repeat(100_000)}\n`);
  await addNote({ path: "min.js", start: 1, body: "Why?" }, repo.options);
  const [{ anchor }] = repo.json("context --open --max-bytes 8000").notes;
  assert.match(anchor.code, "[cut: the line has 200000 characters]");
});

test.run();
