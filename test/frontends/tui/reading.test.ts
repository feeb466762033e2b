import { test } from "uvu";
import * as assert from "uvu/assert";
import { addNote } from "../../../lib/actions/add.ts";
import { showReview } from "../../../lib/actions/show.ts";
import { emptyRepo, source, topicRepo } from "../../support/sandbox.ts";
import { ESC, openScreen, SEND } from "../../support/screen.ts";

function changed(before, after) {
  const repo = emptyRepo().write("f", before).commit();
  repo.sh("git switch -q -c topic");
  return repo.write("f", after).commit();
}

test("keys work on a Cyrillic layout, and its letters are still typed as text", async () => {
  const repo = topicRepo();
  const screen = await openScreen(repo);
  await screen.press(`ъооссор${SEND}`);
  const [{ body, anchor }] = (await showReview(repo.options)).notes;
  assert.equal([body, anchor.current.start], ["сор", 3]);
});

test("a generated file is folded, unless it is noted or the change edits the attributes", async () => {
  const repo = topicRepo().write(".git/info/attributes", "*.ts linguist-generated\n");
  const showsCode = async () => (await openScreen(repo)).text().includes("basalt1");
  assert.match((await openScreen(repo)).text(), "▸ a.ts  added, generated");
  assert.not.ok(await showsCode());
  repo.write(".gitattributes", "*.ts linguist-generated\n");
  assert.ok(await showsCode());
  repo.sh("rm .gitattributes");
  await addNote({ path: "a.ts", body: "Why?" }, repo.options);
  assert.ok(await showsCode());
});

test("a long line is shown where it differs, and Enter goes through the rest", async () => {
  const line = (middle) => `START ${"x ".repeat(1500)}${middle} ${"y ".repeat(1200)}END\n`;
  const screen = await openScreen(changed(line("before"), line("after")), { rows: 80 });
  assert.match(screen.text(), /2906 characters … [^]*before[^]*2906 characters … [^]*after/);
  assert.not.match(screen.text(), /START|END/);
  await screen.press("]\r");
  assert.match(screen.text(), "END");
  await screen.press("\r");
  assert.match(screen.text(), "START");
});

test("a single line is shown in place of a row that would hide it", async () => {
  const after = source(30).replace(", 5)", ", 0)").replace(", 13)", ", 0)");
  const screen = await openScreen(changed(source(30), after), { rows: 40 });
  await screen.controller.showLoneLines();
  assert.equal(screen.text().match(/\d+ hidden lines?|, [19]\);/g), [
    ", 1);",
    ", 9);",
    "14 hidden lines",
  ]);
});

test("approving tells of unsent drafts, and leaves the cursor where it is", async () => {
  const screen = await openScreen(topicRepo());
  await screen.press("]jjcWait", ESC);
  const cursor = screen.cursor();
  await screen.press("A");
  assert.match(screen.text(), "First open 1 unsent draft");
  await screen.press(`a${SEND}`);
  assert.match(screen.text(), "Approved, without your 1 draft");
  assert.is(screen.cursor(), cursor);
});

test.run();
