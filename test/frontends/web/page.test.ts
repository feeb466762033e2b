import { test } from "uvu";
import * as assert from "uvu/assert";
import axe from "axe-core";
import {
  addNote,
  addNotes,
  closeReview,
  decideNotes,
  editNote,
  markViewed,
  serveWeb,
  showReview,
  waitForReview,
} from "../../../lib/index.ts";
import { button, closeBrowser, testInBrowser, withPage } from "../../support/browser.ts";
import { withPullRequest } from "../../support/github/server.ts";
import { source, topicRepo } from "../../support/sandbox.ts";
import { sync } from "../../support/sharing.ts";

const notesOf = async (repo) => (await showReview(repo.options)).notes;
const line = (page, name) => button(page, `Comment on ${name}`).first();
const thread = (page, text) => page.locator("article", { hasText: text });
const press = async (page, ...keys) => {
  for (const key of keys) await page.keyboard.press(key);
};
const topOf = async (locator) => (await locator.boundingBox()).y;

async function write(page, text) {
  await page.locator("textarea:focus").fill(text);
  await press(page, "Control+Enter");
  await page.locator("textarea").waitFor({ state: "detached" });
}

async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run()");
  const serious = violations.filter(({ impact }) => /serious|critical/.test(impact));
  assert.equal(
    serious.map(({ id, nodes: [{ html, failureSummary }] }) => `${id}: ${html} ${failureSummary}`),
    [],
  );
}

test.after(closeBrowser);

testInBrowser(
  "a reviewer drags, suggests, replies, edits, withdraws, applies and finishes",
  async () => {
    const repo = topicRepo().publish();
    await withPage(repo, async (page) => {
      await line(page, "added line 3").dragTo(line(page, "added line 5"));
      await page.getByLabel("Severity").selectOption("high");
      await page.locator("textarea").fill("Is this **safe**?");
      await button(page, "Suggest a change").click();
      await page.keyboard.type(" // typed");
      assert.match(await page.locator("textarea").inputValue(), / \/\/ typed\n```$/);
      await button(page, "Preview").click();
      await page.locator(".preview strong").waitFor();
      await button(page, "Write").click();
      await write(page, "Is this **safe**?\n\n```suggestion\nconst safe = 1;\n```");
      const [note] = await notesOf(repo);
      assert.equal(
        [repo.places(), note.severity, note.suggestion],
        [["exact a.ts:3-5"], "high", "const safe = 1;"],
      );
      await page.getByText("1 open note of severity high").waitFor();

      await button(page, "Reply…").click();
      await write(page, "Frist");
      await button(page, "Edit").last().click();
      await write(page, "First");
      assert.is((await notesOf(repo))[0].replies[0].body, "First");
      await button(page, "Withdraw").last().click();
      await button(page.getByRole("dialog"), "Withdraw").click();
      await page.getByText("Withdrawn and erased").waitFor();

      await button(page, "Apply suggestion").click();
      await button(page, "Apply").click();
      await page.locator(".line", { hasText: "const safe = 1;" }).waitFor();
      assert.is(repo.read("a.ts").split("\n")[2], "const safe = 1;");

      const { review } = await showReview(repo.options);
      const woken = waitForReview(review.revision, { ...repo.options, for: "verdict" });
      await button(page, "Finish review").click();
      await page.getByText(/Not synced yet: 1 note/).waitFor();
      await page.getByLabel("Your message").fill("Good now");
      await page.getByRole("radio", { name: "Approve" }).check();
      await page.getByLabel("Sync this review").check();
      assert.is(await page.getByLabel("Post it").count(), 0);
      await assertAccessible(page);
      await button(page, "Submit review").click();
      await page.getByText(/Sent .*1 approval.* to origin/).waitFor();
      await woken;
      assert.equal(
        repo.json("status").verdicts.map((it) => [it.verdict, it.body]),
        [["approve", "Good now"]],
      );
    });
  },
);

testInBrowser(
  "keys alone comment, confirm a proposal, place a lost note, search and mark files",
  async () => {
    const repo = topicRepo().write("gone.ts", source(5, 3)).commit();
    const { notes } = await addNotes(
      {
        notes: [
          { path: "a.ts", start: 30, body: "Proposed" },
          { path: "gone.ts", start: 2, body: "Lost" },
        ],
      },
      repo.options,
    );
    await decideNotes("resolve", [notes[0].id], { ...repo.options, provenance: "agent" });
    repo.sh("git rm -q gone.ts; git commit -qm Remove");
    await withPage(repo, async (page) => {
      await line(page, "added line 1").waitFor();
      await press(page, "]", "v", "j", "c");
      await write(page, "By keys");
      await press(page, "t", "y");
      await page.getByText("The thread is now resolved").waitFor();
      await press(page, "t", "p", "/");
      await page.locator("#search:focus").fill("20);");
      await press(page, "Enter");
      await page.locator(".cursor .match").first().waitFor();
      await press(page, "p");
      await page.getByText("Placed on a.ts:20").waitFor();
      assert.equal(
        repo.places().sort(),
        ["exact a.ts:1-2", "exact a.ts:30", "moved edited a.ts:20"].sort(),
      );
      await press(page, "Escape", "m");
      await page.getByRole("img", { name: "viewed" }).waitFor();
      await press(page, "?");
      await page.getByText("Confirm an agent's proposal").waitFor();
    });
  },
);

testInBrowser(
  "news moves nothing, code is only offered, and typed text outlasts every mishap",
  async () => {
    const repo = topicRepo().write("a.ts", source(400)).commit();
    await withPage(repo, async (page, server) => {
      await line(page, "added line 1").waitFor();
      await page.goto(new URL("?file=a.ts&line=200", server.url).href);
      await line(page, "added line 200").click();
      await page.locator("textarea:focus").fill("Half a");
      const before = await topOf(page.locator("textarea"));
      await addNotes(
        { notes: [2, 197].map((start) => ({ path: "a.ts", start, body: "News" })) },
        repo.options,
      );
      await thread(page, "News").waitFor();
      assert.ok(Math.abs((await topOf(page.locator("textarea"))) - before) <= 1);

      await page.locator(".scroller").evaluate((it) => (it.scrollTop = 0));
      await page.locator("textarea").waitFor({ state: "detached" });
      await press(page, "x");
      assert.is(await page.locator("textarea:focus").inputValue(), "Half ax");

      await server.close();
      await page.getByText("The server has stopped").waitFor();
      await page.locator("textarea").fill("Half a sentence");
      await press(page, "Control+Enter");
      await page.getByText("Your text is kept").waitFor();
      const again = await serveWeb(repo.options);
      try {
        await page.getByText("The server has stopped").waitFor({ state: "detached" });
        await page.getByText("Your text is kept").waitFor({ state: "detached" });
        await page.reload();
        assert.is(await page.locator("textarea:focus").inputValue(), "Half a sentence");

        repo.prepend("a.ts", 3);
        await button(page, "Show the new code").waitFor();
        assert.match(await page.locator(".line.selected").innerText(), /200[^]*200\);/);
        await button(page, "Comment").click();
        await page.getByText("a.ts is no longer as it is shown").waitFor();
        await button(page, "Show the new code").click();
        await button(page, "Show the new code").waitFor({ state: "detached" });
        assert.is(await page.locator(".line.selected").count(), 0);
        await page.locator(".scroller").evaluate((it) => (it.scrollTop = 0));
        await page.locator(".composer .quote", { hasText: "200);" }).waitFor();
        await button(page, "Place on lines…").click();
        await line(page, "added line 2").click();
        await line(page, "added line 4").click({ modifiers: ["Shift"] });
        await press(page, "Control+Enter");
        await thread(page, "Half a sentence").waitFor();
        assert.ok(repo.places().includes("exact a.ts:2-4"));
      } finally {
        await again.close();
      }
    });
  },
);

testInBrowser(
  "hostile text stays text, and every kind of file is accessible, wide and narrow, light and dark",
  async () => {
    const pixel = Buffer.from("R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==", "base64");
    const repo = topicRepo()
      .write("a.ts", 'const a = "x\u202ey\u200bz"; // <img src=x>\n')
      .edit("base.txt", (text) => text.replace("1010);", "1011);"))
      .write("a.gif", pixel)
      .write("a.lock", "generated\n")
      .write(".git/info/attributes", "*.lock linguist-generated\n")
      .commit();
    const body =
      "<b id=raw>b</b> ![i](https://example.com/i.png) [j](javascript:alert(1)) &#x202e;\n\n|a|\n|-:|\n|1|";
    await addNote(
      { path: "a.ts", start: 1, body, severity: "high", suggestion: "x" },
      repo.options,
    );
    await withPage(repo, async (page) => {
      await page.getByText("x<U+202E>y<U+200B>z").first().waitFor();
      await page.getByAltText("After: a.gif").waitFor();
      await button(page, "Show a.lock").waitFor();
      assert.is(await page.locator("#raw, .prose img, .line img, [href^=javascript]").count(), 0);
      assert.not.match(await page.locator("body").innerText(), "\u202e");
      await button(page, "Split").click();
      await button(page, "Show 6 hidden lines").click();
      await page.getByText("1001);").first().waitFor();
      await assertAccessible(page);
      await page.emulateMedia({ colorScheme: "dark" });
      await page.setViewportSize({ width: 400, height: 800 });
      await button(page, "Comment on the whole review").click();
      await assertAccessible(page);
      assert.is(await page.evaluate("document.documentElement.scrollWidth"), 400);
    });
  },
);

testInBrowser(
  "a large change has few elements, addresses reach into it, and back returns",
  async () => {
    const repo = topicRepo();
    for (let file = 100; file < 300; file++) repo.write(`lib/f${file}.ts`, source(60, file));
    repo.commit();
    const { notes } = await addNote(
      { path: "lib/f280.ts", start: 50, body: "Far down" },
      repo.options,
    );
    await markViewed(["lib"], repo.options);
    repo.edit("lib/f200.ts", (text) => `${text}// second round\n`).commit();
    await withPage(repo, async (page) => {
      await page.getByRole("link", { name: /^Threads/ }).click();
      await page.getByRole("link", { name: "Far down" }).click();
      await thread(page, "Far down").waitFor();
      assert.match(page.url(), `?thread=${notes[0].id}`);
      assert.ok((await page.locator("*").count()) < 3000);
      const before = await topOf(thread(page, "Far down"));
      await page.getByRole("button", { name: "Since I last looked" }).click();
      await page.getByRole("link", { name: "Changes 2", exact: true }).waitFor();
      await page.goBack();
      await thread(page, "Far down").waitFor();
      assert.ok(Math.abs((await topOf(thread(page, "Far down"))) - before) <= 1);
      await page.getByRole("link", { name: "Inbox" }).click();
      const listed = page.getByRole("link", { name: "topic", exact: true });
      await listed.waitFor();
      await assertAccessible(page);
      await closeReview(repo.options);
      await page.getByText("No open reviews").waitFor();
      await page.getByRole("link", { name: "Show finished reviews" }).click();
      await listed.waitFor();
      await page.reload();
      await listed.waitFor();
    });
  },
);

testInBrowser(
  "a commit's message takes a note, and versions compare with or without white space",
  async () => {
    const repo = topicRepo();
    await addNote({ path: "a.ts", start: 9, body: "**First** round" }, repo.options);
    repo
      .edit("a.ts", (text) => `  ${text}`)
      .write("b.ts", "second\n")
      .commit("Add b");
    await addNote({ body: "Second round" }, repo.options);
    repo.write("c.ts", "third\n").commit("Add c");
    await withPage(repo, async (page) => {
      const files = (count) =>
        page.getByRole("link", { name: `Changes ${count}`, exact: true }).waitFor();
      await page.getByLabel("Compare from").selectOption("1");
      await page.getByLabel("Compare to").selectOption("2");
      await files(2);
      await button(page, "Ignore white space").click();
      await page.getByText("Only white space has changed").waitFor();
      await files(2);
      await button(page, "Finish review").click();
      assert.ok(await page.getByRole("radio", { name: "Approve" }).isDisabled());
      await press(page, "Escape");
      await page.getByRole("link", { name: "Commits" }).click();
      await page.getByRole("link", { name: "Add b" }).click();
      await page.getByRole("heading", { name: "Commit message" }).waitFor();
      await page.getByRole("link", { name: "First round", exact: true }).waitFor();
      await line(page, "line 1").click();
      await write(page, "Say why");
      await thread(page, "Say why").waitFor();
      const note = (await notesOf(repo)).at(-1);
      assert.equal([note.commit.subject, note.message.origin.text], ["Add b", "Add b"]);
      await assertAccessible(page);
    });
  },
);

testInBrowser(
  "the mouse expands, filters, marks, notes the old side and picks a place, and a second tab follows",
  async () => {
    const block = source(9, 7);
    const repo = topicRepo().write("a.ts", "").write("twice.ts", `// top\n${block}`).commit();
    repo.sh("git switch -q main");
    repo
      .write("long.ts", source(100, 5))
      .commit()
      .sh("git switch -q topic; git rebase -q main; sed -i 60d long.ts");
    const { notes } = await addNote(
      { path: "twice.ts", start: 6, body: "Which one?" },
      repo.commit().options,
    );
    await decideNotes("resolve", [notes[0].id], { ...repo.options, provenance: "agent" });
    repo.sh("git rm -q twice.ts");
    repo.write("x.ts", block).write("y.ts", block).write("z.ts", block).commit();
    await withPage(repo, async (page) => {
      await button(page, "Expand up").click();
      await line(page, "line 37").waitFor();
      await line(page, "removed line 60").click();
      await Promise.all([
        page.waitForResponse(
          (it) => /keepDraft/.test(it.url()) && it.request().postData().includes("Why gone?"),
        ),
        page.locator("textarea:focus").fill("- [x] Why gone?"),
      ]);

      const [other] = await Promise.all([
        page.waitForEvent("popup"),
        page.evaluate("void open(location.href)"),
      ]);
      await other.locator("textarea").click();
      await press(other, "Control+Enter");
      await thread(other, "Why gone?").getByRole("checkbox", { checked: true }).waitFor();
      await other.close();
      await page.evaluate("dispatchEvent(new Event('focus'))");
      await page.locator("textarea").waitFor({ state: "detached" });
      const { side, start } = (await notesOf(repo))[1].anchor.current;
      assert.equal([side, start], ["old", 60]);

      await page.getByLabel("Viewed", { exact: true }).nth(1).check();
      await page.getByLabel("Filter files").fill("long");
      const entries = page.getByRole("navigation", { name: "Files" }).getByRole("link");
      await entries.getByRole("img", { name: "viewed" }).waitFor();
      assert.is(await entries.count(), 1);

      await page.getByLabel("Filter files").fill("");
      await entries.getByText("Unplaced").click();
      await button(page, "Place on y.ts:5").click();
      await page.getByText("Placed on y.ts:5").waitFor();
      await button(page, "Turn down").click();
      await page.getByText("The thread is now open").waitFor();
      assert.is((await notesOf(repo))[0].proposed, null);
    });
  },
);

testInBrowser("a stack leads from one review to the next", async () => {
  const repo = topicRepo();
  repo.sh("git switch -q -c above");
  repo.write("b.ts", "above\n").commit("Add b").sh("git review start --stack");
  await withPage(repo, async (page) => {
    const stack = page.getByRole("navigation", { name: "Stack" });
    await stack.getByRole("link").click();
    await page.getByRole("heading", { name: "a.ts" }).waitFor();
    assert.match(page.url(), "/review/topic");
    await press(page, ")");
    await page.getByRole("heading", { name: "b.ts" }).waitFor();
    await press(page, ">");
    await page.getByText("Commit 1 of 1").waitFor();
  });
});

testInBrowser(
  "a second person gets the code from the page, decides, asks for a review and posts",
  async () => {
    const { repo: author, github, pr } = await withPullRequest();
    const bodies = ["One", "Two", "Three"];
    const { notes } = await addNotes(
      { notes: bodies.map((body, at) => ({ path: "a.ts", start: at + 1, body })) },
      author.options,
    );
    await sync(author);
    const repo = github.login(author.clone("Second", "--single-branch -b main"), "second");
    await sync(repo);
    await editNote(notes[0].id, { body: "One, reworded" }, repo.options);
    await withPage(repo, async (page) => {
      await page.getByRole("link", { name: "topic", exact: true }).click();
      await page.getByText("cannot be checked").waitFor();
      await thread(page, "One").getByText("edited by Second").waitFor();
      await button(page, "Fetch the code").click();
      await page.getByText("Ask its author to push it").waitFor();
      repo.sh("git remote set-branches origin '*'; git fetch -q; git branch topic origin/topic");
      await page.getByText("The code has arrived").waitFor();
      assert.is(await page.getByText(/There are no changes|check passes/).count(), 0);
      await button(page, "Finish review").click();
      assert.ok(await page.getByRole("radio", { name: "Approve" }).isDisabled());
      await button(page, "Show the code").click();
      await page.getByText("The check passes").waitFor();

      await button(thread(page, "One"), "Reply…").click();
      await page.locator("textarea:focus").fill("Agreed");
      await button(page, "Reply and resolve").click();
      await page.locator("textarea").waitFor({ state: "detached" });
      for (const [text, decision] of [
        ["Two", "Dismiss"],
        ["Three", "Accept the risk"],
      ]) {
        await button(thread(page, text), decision).click();
        await write(page, "It is known");
      }
      const { notes: decided } = await showReview({ ...repo.options, review: "topic" });
      assert.equal(
        decided.map(({ status }) => status),
        ["resolved", "dismissed", "accepted-risk"],
      );

      author.write("b.ts", "second round\n").commit().sh("git push -q");
      await addNote({ body: "Look again" }, author.options);
      await sync(author);
      await button(page, "Sync").click();
      await button(page.getByRole("dialog"), "Sync").click();
      await page.getByText("Fetched the code of 1 review").waitFor();
      await button(page, "Check it out…").click();
      await button(page, "Check out").click();
      await page.getByRole("link", { name: "Changes 2", exact: true }).waitFor();
      assert.is(repo.read("b.ts"), "second round\n");

      await button(page, "Request a review").click();
      await page.getByLabel("Names or addresses").fill("third@example.com");
      await press(page, "Enter");
      await page.getByText("awaited").waitFor();
      await button(page, "Finish review").click();
      await page.getByRole("radio", { name: "Approve" }).check();
      await page.getByLabel("Post it").check();
      await button(page, "Submit review").click();
      await page.getByText(/Posted \d+ items to .*\/pull\/7/).waitFor();
      assert.match(pr.bodies.join(), /Edited by `Second`[^]*One, reworded/);
    });
  },
);

test.run();
