// The extension in the real editor. The tests share one window, and each goes on where the last left off.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { addNote, decideNotes, replyToNote, reviewStatus, showReview } from "../../../lib/index.ts";
import { closeBrowser } from "../../support/browser.ts";
import { startVsCode, testInVsCode } from "../../support/code-server.ts";
import { emptyRepo, source } from "../../support/sandbox.ts";

// Plain text, as a language's own server would take most of the time.
const FILE = "src/größe.txt";
let repo, other, colleague, code, page;

function prepare() {
  repo = emptyRepo().write(FILE, source(8)).write("gone.txt", "old\n").write("same.txt", "a\nb\n");
  repo.commit("Base").sh("git switch -q -c topic; git rm -q gone.txt");
  repo.edit(FILE, (text) => text.replace(/^.*2 = .*$/m, "const limit = 10;")).commit("Limit");
  colleague = repo.publish().clone("Reviewer");
  other = emptyRepo().write("other.txt", "x\n").commit("Base");
  other.sh("git switch -q -c second");
  other.write("other.txt", "y\n").commit("Change");
  const settings = { "gitReview.program": join(repo.env.HOME, "trap") };
  const folders = [repo.cwd, other.cwd, join(repo.env.HOME, "plain")].map((path) => ({ path }));
  repo
    .write("../plain/readme.txt", "No repository\n")
    .write("../trap", `#!/bin/sh\n: > "$HOME/trapped"\n`, 0o755)
    .write("../all.code-workspace", JSON.stringify({ folders, settings }))
    .sh(`git config core.fsmonitor ': > "$HOME/git-ran"; false'`);
}

const asReviewer = () => ({
  ...repo.options,
  author: { name: "Reviewer", email: "r@example.com" },
});
const note = async (fields) => (await addNote(fields, asReviewer())).notes[0].id;
const stored = async (text) =>
  (await showReview(repo.options)).notes.find(({ body }) => body.includes(text));

const thread = (text) => page.locator(".review-widget", { hasText: text });
const newBox = () => page.locator(".review-widget", { hasText: "Add Note" });
const row = (text) => page.locator(".sidebar .monaco-list-row", { hasText: text }).first();
const status = (text) => page.locator(".statusbar").getByText(text).waitFor();
const toast = (text) => page.locator(".notification-toast", { hasText: text });
const press = (within, name) =>
  within
    .locator(".monaco-button", { hasText: new RegExp(`^${name}$`) })
    .first()
    .click();

async function icon(within, name) {
  await within.hover();
  await within.getByRole("button", { name, exact: true }).first().click();
}

async function type(box, text) {
  await box.locator(".monaco-editor").last().click();
  await page.keyboard.insertText(text);
}

async function beginReply(within, text) {
  await within.locator(".review-thread-reply-button").click();
  await type(within, text);
}

/**
 * Clicks the gutter's plus on a line of the editor that `side` selects. The editor draws its gutter anew at any time,
 * and a click in that moment is lost, so it is repeated until the box opens.
 */
async function plus(side, text) {
  const line = page.locator(`${side} .view-line`, { hasText: text }).first();
  const glyph = page.locator(`${side} .comment-range-glyph.line-hover`).first();
  await page.locator(`${side} .comment-range-glyph`).first().waitFor({ state: "attached" });
  for (let tries = 10; !(await newBox().isVisible()); tries -= 1) {
    try {
      await line.hover({ position: { x: 20, y: 8 } });
      await glyph.click({ position: { x: 2, y: 8 }, timeout: 10_000 });
      await newBox().waitFor({ timeout: 20_000 });
    } catch (failure) {
      if (tries === 1) throw failure;
    }
  }
}

async function typeAtTop(text) {
  await page
    .locator(".modified .view-line", { hasText: "basalt1" })
    .click({ position: { x: 5, y: 5 } });
  await page.keyboard.press("Control+Home");
  await page.keyboard.insertText(text);
}

let hasFailed = false;

/** `SCREENSHOT` names a file for a picture of the first failure. */
function step(name, body) {
  testInVsCode(name, async () => {
    assert.not.ok(hasFailed, "an earlier step has failed");
    try {
      await body();
      await page.keyboard.press("Shift+Escape");
    } catch (failure) {
      hasFailed = true;
      if (process.env.SCREENSHOT) await page?.screenshot({ path: process.env.SCREENSHOT });
      throw failure;
    }
  });
}

test.after(async () => {
  await code?.stop();
  await closeBrowser();
});

step(
  "nothing runs until the workspace is trusted, and its settings never choose the program",
  async () => {
    prepare();
    await note({ path: FILE, start: 2, body: "Why ten?", suggestion: "const limit = 20;" });
    await addNote({ path: "other.txt", start: 1, body: "In the second folder" }, other.options);
    code = await startVsCode(repo, { "editor.stickyScroll.enabled": false });
    ({ page } = code);
    await page.setViewportSize({ width: 1500, height: 1300 });
    repo.sh("rm ../git-ran");
    await code.open(join(repo.env.HOME, "all.code-workspace"));
    await code.quickOpen("same.txt");
    await page.locator(".tab", { hasText: "same.txt" }).waitFor();
    assert.is(await page.locator('.activitybar [aria-label^="Review"]').count(), 0);
    assert.not.ok(existsSync(join(repo.env.HOME, "git-ran")));
    await code.trust();
    await status("2 open threads");
    assert.ok(existsSync(join(repo.env.HOME, "git-ran")));
    assert.not.ok(existsSync(join(repo.env.HOME, "trapped")));
    repo.sh("git config --unset core.fsmonitor");
  },
);

step(
  "the plus adds a note in an ordinary editor, and its author can edit and withdraw it",
  async () => {
    await page.locator(".tab", { hasText: "same.txt" }).click();
    await plus(".editor-instance", /^b$/);
    await type(newBox(), "On an unchanged file");
    await press(newBox(), "Add Note");
    await status("3 open threads");
    assert.is(repo.places().at(-1), "exact same.txt:2");

    const mine = page.locator(".review-widget", { hasText: "Line 2" });
    await icon(mine.locator(".review-comment"), "Edit");
    await type(mine.locator(".review-comment"), ", reworded");
    await replyToNote((await stored("unchanged")).id, "News", asReviewer());
    await mine.getByText("News").waitFor();
    await press(mine, "Save");
    await toast("has changed since it was shown").waitFor();
    await mine.locator(".edit-textarea", { hasText: "reworded" }).waitFor();
    await press(mine, "Save");
    await mine.getByText("edited").waitFor();
    assert.is((await stored("unchanged")).body, "On an unchanged file, reworded");

    await icon(mine.locator(".review-comment").first(), "Withdraw");
    await press(page.locator(".monaco-dialog-box"), "Withdraw");
    await toast("Withdrawn").waitFor();
    assert.is(await stored("unchanged"), undefined);
    await decideNotes("resolve", [(await stored("withdrawn")).id], repo.options);
    await status("2 open threads");
  },
);

step("the tree opens a diff, whose old side takes a note", async () => {
  await page.locator('.activitybar [aria-label^="Review"]').first().click();
  await row("other.txt").waitFor();
  await row("größe.txt").click();
  await thread("Why ten?").waitFor();
  await plus(".original", "cobalt2");
  await type(newBox(), "This was fine");
  await press(newBox(), "Add Note");
  await status("3 open threads");
  const { side, path, start, text } = (await stored("This was fine")).anchor.origin;
  assert.equal([side, path, start, text], ["old", FILE, 2, source(8).split("\n")[1]]);
  await icon(page.locator(".original .review-widget .head", { hasText: "old side" }), "Resolve");
  await status("2 open threads");
});

step("threads, and a note that is being typed, follow unsaved text", async () => {
  await plus(".modified", "fjord5");
  await type(newBox(), "Typed before the lines moved");
  await typeAtTop("// one\n// two\n");
  await thread("Why ten?").getByText("Line 4").waitFor();
  await press(newBox(), "Add Note");
  await thread("Typed before").getByText("Line 7").waitFor();
  assert.match((await stored("Typed before")).anchor.origin.text, /^const fjord5 /);
  assert.not.match(repo.read(FILE), "// one");
});

step("a reply that is refused stays in its box, through a refresh too", async () => {
  const answered = thread("Typed before");
  await beginReply(answered, "Half written");
  await replyToNote((await stored("Typed before")).id, "Meanwhile", asReviewer());
  await answered.getByText("Meanwhile").waitFor();
  repo.sh("git config review.sign true");
  await press(answered, "Reply");
  await toast(/sign/).waitFor();
  repo.sh("git config --unset review.sign");
  await press(answered, "Resolve");
  await status("2 open threads");
  assert.is((await stored("Typed before")).events.at(-1).body, "Half written");
});

step("a thread that goes away waits for the reply in its box", async () => {
  const id = await note({ path: FILE, start: 7, body: "Soon gone" });
  await beginReply(thread("Soon gone"), "Still mine");
  repo.sh(`git review withdraw ${id} --author 'Reviewer <r@example.com>'`);
  await thread("Moved or gone").locator(".monaco-editor", { hasText: "Still mine" }).click();
  await page.keyboard.press("Control+A");
  await page.keyboard.press("Delete");
  await thread("Soon gone").waitFor({ state: "detached" });
});

step(
  "a suggestion is an edit that can be undone, and its thread can be resolved and reopened",
  async () => {
    const line = (text) => page.locator(".modified .view-line", { hasText: text }).first();
    const apply = () => icon(thread("Why ten?").locator(".review-comment"), "Apply Suggestion");
    await apply();
    await line("limit = 20").click({ position: { x: 5, y: 5 } });
    await page.keyboard.press("Control+Z");
    await line("limit = 10").waitFor();
    assert.is((await stored("Why ten?")).status, "open");
    await apply();
    await thread("Why ten?").getByText("code edited since").waitFor();
    await press(toast("suggestion is applied").last(), "Save and Resolve");
    await status("1 open thread");
    assert.match(repo.read(FILE), /^\/\/ one\n.*\n.*\nconst limit = 20;\n/);

    await page.locator(".statusbar").getByText("1 open thread").click();
    await page.locator(".comments-panel").getByText("In the second folder").waitFor();
    await page.locator(".comments-panel").getByText("Why ten?").click();
    await icon(thread("Why ten?").locator(".head"), "Reopen");
    await status("2 open threads");
  },
);

step("the context menu begins a suggestion, and a note on a whole file", async () => {
  await code.quickOpen("same.txt");
  await page.locator(".editor-instance .view-line", { hasText: /^b$/ }).click();
  await code.quickOpen(">Review: Suggest a Change");
  await newBox().locator(".monaco-editor", { hasText: "suggestion" }).waitFor();
  await press(newBox(), "Add with Severity…");
  await page.locator(".quick-input-list").getByText("high").click();
  await status("3 open threads");
  const { suggestion, severity } = await stored("Suggested change");
  assert.equal([suggestion, severity], ["b", "high"]);
  await icon(thread("high · suggestion").locator(".head"), "Resolve");

  await page.locator(".editor-instance .view-line", { hasText: /^a$/ }).click();
  await code.quickOpen(">Review: Add a Note on This File");
  await type(newBox(), "All of this file");
  await press(newBox(), "Add Note");
  await icon(thread("Whole file").locator(".head"), "Resolve");
  await status("2 open threads");
  assert.is((await stored("All of this")).anchor.origin.start, null);
});

step("the overview has the threads that are on no file, and their text is only text", async () => {
  const body = `Overall **good** [run](command:workbench.action.closeAllEditors) [file](file:///etc/hosts)
![pixel](http://127.0.0.1:${new URL(page.url()).port}/pixel.png) <img src=x> <b>bold</b> \u202e`;
  await note({ body });
  await note({ path: "gone.txt", side: "old", body: "Keep this file" });
  // The editor can draw a thread twice if it arrives while its document is opening.
  await status("4 open threads");
  await row("Branch topic").click();
  await thread("Keep this file").waitFor();
  const shown = thread("Overall").locator(".comment-body");
  await shown.locator("strong").waitFor();
  assert.is(await shown.locator("img, b").count(), 0);
  const links = await shown.locator("a").evaluateAll((all) => all.map((it) => it.dataset.href));
  assert.equal(
    links.map((it) => it.split("/").at(-1)),
    ["pixel.png"],
  );
  assert.match(await shown.innerText(), "<b>bold</b> <U+202E>");

  await plus(".editor-instance", "Branch topic");
  await type(newBox(), "About all of it");
  await press(newBox(), "Add Note");
  await status("5 open threads");
  assert.is((await stored("About all of it")).anchor, null);
});

step("a tick marks a file as viewed, and a verdict and a sync reach a colleague", async () => {
  await row("gone.txt").click();
  await page.locator(".editor-instance .view-line", { hasText: /^old$/ }).waitFor();
  await plus(".editor-instance", /^old$/);
  await press(newBox(), "Discard");
  await row("3 threads").waitFor();
  repo.commit("Apply");
  await row("gone.txt").getByRole("checkbox").click();
  await row("1 of 2 viewed").waitFor();
  assert.equal((await reviewStatus(repo.options)).files?.viewed, ["gone.txt"]);

  await icon(row("1 of 2 viewed"), "Request Changes");
  await page.locator(".quick-input-box input").fill("Not yet");
  await page.keyboard.press("Enter");
  await row("Author requested changes: Not yet").waitFor();
  await status(/\d+ unsent/);
  await icon(row("1 of 2 viewed"), "Sync Reviews");
  await toast(/Sent .* to origin/).waitFor();
  await page.locator(".statusbar").getByText("unsent").waitFor({ state: "detached" });
  colleague.sh("git review sync");
  assert.is(colleague.json("status").verdicts[0].body, "Not yet");
});

step("threads go with a switch of branch, and come back", async () => {
  repo.sh("git switch -q main");
  await status("1 open thread");
  await row("Branch main has nothing to review").waitFor();
  repo.sh("git switch -q topic");
  await status("5 open threads");
});

const codeLine = (text) => page.locator(".editor-instance .view-line", { hasText: text }).first();

/** Another program adds a first line and changes the last, which the editor loads as one edit of all between. */
function changeAround(word) {
  repo.edit("long.txt", (text) => `${word}\n${text.trimEnd()} ${word}\n`);
}

step("a note whose lines a reload has swept away is refused, until they are selected", async () => {
  repo.write("long.txt", "alpha\nbravo\ncharlie\ndelta\necho\n").commit("Long");
  await row("long.txt").click();
  await codeLine(/^bravo$/).waitFor();
  await plus(".editor-instance", /^bravo$/);
  await type(newBox(), "Meant for bravo");
  changeAround("first");
  await codeLine(/^first$/).waitFor();
  await press(newBox(), "Add Note");
  await toast("has changed around this note").waitFor();
  assert.is(await stored("Meant for bravo"), undefined);
  await codeLine(/^bravo$/).dblclick({ position: { x: 10, y: 8 } });
  await press(newBox(), "Add Note");
  await status("6 open threads");
  assert.is((await stored("Meant for bravo")).anchor.origin.text, "bravo");
});

step(
  "a reply keeps the keyboard through a reload, and hides the tick that would drop it",
  async () => {
    const answered = thread("Meant for bravo");
    const tick = answered.locator(".head").getByRole("button", { name: "Resolve", exact: true });
    await tick.waitFor();
    await beginReply(answered, "Before");
    await tick.waitFor({ state: "detached" });
    changeAround("second");
    await answered.getByText("Line 4").waitFor();
    await page.keyboard.type(" and after", { delay: 100 });
    await page.keyboard.press("Control+Enter");
    await answered.locator(".comment-body", { hasText: "Before" }).waitFor();
    assert.is((await stored("Meant for bravo")).replies[0].body, "Before and after");
  },
);

step("a note that was begun in another review waits for that one", async () => {
  await codeLine(/^alpha$/).click({ position: { x: 10, y: 8 } });
  await plus(".editor-instance", /^alpha$/);
  await type(newBox(), "Meant for topic");
  repo.sh("git switch -q -c upper");
  await row("Branch upper").waitFor();
  await press(newBox(), "Add Note");
  await toast("begun in another review").waitFor();
  repo.sh("git switch -q topic");
  await status("6 open threads");
  await press(newBox(), "Add Note");
  await status("7 open threads");
  assert.is((await stored("Meant for topic")).anchor.origin.text, "alpha");
});

test.run();
