import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import {
  addNote,
  closeReview,
  decideNotes,
  openLiveReview,
  replyToNote,
  syncReviews,
} from "../../../lib/index.ts";
import { showOnDisk } from "../../../lib/actions/show-on-disk.ts";
import { note, withEditor } from "../../support/lsp-review.ts";
import { source, topicRepo } from "../../support/sandbox.ts";

test("an open thread is a mild diagnostic that follows typing, in a file that is open or not", async () => {
  const repo = topicRepo();
  const id = await note(repo, 10, "Why?", { end: 11 });
  await note(repo, 3, "Leaks\nbadly", { path: "base.txt", severity: "critical", kind: "defect" });
  await withEditor(repo, async (editor) => {
    await editor.shows("base.txt", "3 Reviewer: Leaks badly (critical, defect)");
    assert.is(editor.diagnostics("base.txt")[0].severity, 2);
    const end = { line: 10, character: source().split("\n")[10].length };
    assert.equal(editor.diagnostics("a.ts"), [
      {
        range: { start: { line: 9, character: 0 }, end },
        severity: 3,
        source: "git review",
        code: id.slice(0, 8),
        message: "Reviewer: Why?",
      },
    ]);
    const refs = repo.refs();
    await editor.open("a.ts");
    for (let count = 1; count <= 20; count++)
      void editor.type("a.ts", "\n".repeat(count) + source());
    await editor.shows("a.ts", "30 Reviewer: Why?");
    await editor.type("a.ts", source().replace(", 10);", ", 10, true);"));
    await editor.shows("a.ts", "10 Reviewer: Why? (code edited since)");
    await editor.type("a.ts", source().split("\n").toSpliced(9, 2).join("\n"));
    await editor.shows("a.ts", "1 Was on a.ts:10-11, whose code is gone. Reviewer: Why?");
    await editor.close("a.ts");
    await editor.shows("a.ts", "10 Reviewer: Why?");
    assert.equal(editor.messages, []);
    assert.is(repo.refs(), refs);
  });
});

test("diagnostics come and go with writes, edits on disk, fetches and switches", async () => {
  const repo = topicRepo().publish();
  const other = repo.clone("Reviewer");
  await withEditor(repo, async (editor) => {
    const id = await note(other, 5, "Fetched");
    await syncReviews(other.options);
    await syncReviews(repo.options);
    await editor.shows("a.ts", "5 Reviewer: Fetched");
    await replyToNote(id, "Yes", repo.options);
    repo.prepend("a.ts", 2);
    await editor.shows("a.ts", "7 Reviewer: Fetched (1 reply)");
    repo.commit().sh("git switch -q main");
    await editor.shows("a.ts");
    repo.sh("git switch -q topic");
    await editor.shows("a.ts", "7 Reviewer: Fetched (1 reply)");
    await decideNotes("resolve", [id], repo.options);
    await editor.shows("a.ts");
    await decideNotes("reopen", [id], repo.options);
    await editor.shows("a.ts", "7 Reviewer: Fetched (1 reply)");
    await closeReview(repo.options);
    await editor.shows("a.ts");
  });
});

test("a thread without lines is at the top of a file, and one without a file is announced", async () => {
  const repo = topicRepo().write("gone.ts", source(9, 5));
  repo.edit("base.txt", (text) => text.replace(/.*\n/, "")).commit();
  await addNote({ body: "Needs docs" }, repo.options);
  await note(repo, undefined, "Split it");
  await note(repo, 1, "Still used", { path: "base.txt", side: "old" });
  await note(repo, 4, "Odd", { path: "gone.ts" });
  repo.sh("git rm -q gone.ts");
  await withEditor(repo, async (editor) => {
    await editor.shows(
      "a.ts",
      "1 On the whole review. Author: Needs docs",
      "1 On all of a.ts. Reviewer: Split it",
      "1 Was on gone.ts:4, whose code is gone. Reviewer: Odd",
    );
    await editor.shows(
      "base.txt",
      "1 On base.txt:1 as it was before the change. Reviewer: Still used",
    );
    await editor.act("Resolve Author's “Needs docs”", "a.ts", 1);
    await editor.told(/resolved/);
    assert.equal(editor.messages, [
      "git review: 2 open threads are on no file here; see them at the top of a.ts",
    ]);
  });
});

test("columns are UTF-16, without a carriage return or a byte-order mark, under any path", async () => {
  const path = "dír 日本/#100% 😀.ts";
  const repo = topicRepo().write(path, "\ufefflet 😀 = 'é';\r\nlet b;\r\n").commit();
  await note(repo, 1, "Why?", { path });
  await withEditor(repo, async (editor) => {
    await editor.shows(path, "1 Reviewer: Why?");
    assert.equal(editor.diagnostics(path)[0].range.end, { line: 0, character: 13 });
    await editor.open(path, "// new\r\nlet 😀 = 'é';\r\nlet b;\r\n");
    await editor.type(path, "let 😀 = 'é';\r\n// new\r\nlet b;\r\n");
    assert.match(await editor.hover(path, 1), "Why?");
    assert.equal(editor.diagnostics(path)[0].range.end, { line: 0, character: 13 });
  });
});

test("a file that is not UTF-8 is not taken for edited because an editor has decoded it", async () => {
  const text = `${source(5)}const café = 1;\n`;
  const repo = topicRepo().write("a.ts", Buffer.from(text, "latin1")).commit();
  await note(repo, 6, "Why?");
  await withEditor(repo, async (editor) => {
    await editor.open("a.ts", text);
    await editor.hover("a.ts", 6);
    await editor.shows("a.ts", "6 Reviewer: Why?");
  });
});

test("lines are the editor's where a filter stores others, and where a rebase has stopped", async () => {
  const repo = topicRepo().write(".gitattributes", "b.ts filter=strip\n");
  repo.sh("git config filter.strip.clean 'sed /secret/d'");
  repo
    .write("b.ts", `secret\n${source(9, 3)}`)
    .prepend("a.ts", 5)
    .commit();
  await note(repo, 4, "Filtered", { path: "b.ts", start: undefined, quote: ", 3004)" });
  await note(repo, 15, "Rebased");
  await withEditor(repo, async (editor) => {
    await editor.open("b.ts");
    await editor.shows("b.ts", "5 Reviewer: Filtered");
    await editor.close("b.ts");
    repo.sh("GIT_SEQUENCE_EDITOR='sed -i.old 1s/pick/edit/' git rebase -q -i main");
    await editor.until(() => editor.diagnostics("a.ts").some((it) => it.range.start.line === 9));
    await editor.open("a.ts", `\n${source()}`);
    assert.match(await editor.hover("a.ts", 11), "Rebased");
    assert.not.match(editor.messages.join(), "before the rebase");
  });
});

test("each folder has its own review: a linked work tree, a link, and none outside a repository", async () => {
  const repo = topicRepo().write("../plain/a.ts", source());
  repo.sh("git worktree add -q -b second ../linked main");
  const linked = repo.at("../linked").write("sub/b.ts", source(9, 2)).commit();
  symlinkSync(linked.cwd, join(repo.cwd, "../link"));
  await note(repo, 2, "First");
  await note(linked, 3, "Second", { path: "sub/b.ts" });
  await withEditor(
    repo,
    async (editor) => {
      const folders = (...names) => names.map((name) => ({ name, uri: editor.uri(name) }));
      const change = (added, removed) =>
        editor.notify("workspace/didChangeWorkspaceFolders", { event: { added, removed } });
      await change(folders("", "../plain", "../link/sub", "../missing"), []);
      await editor.shows("a.ts", "2 Reviewer: First");
      await editor.shows("../link/sub/b.ts", "3 Reviewer: Second");
      await editor.open("../plain/a.ts");
      assert.is(await editor.hover("../plain/a.ts", 2), undefined);
      assert.is(await editor.actions("../plain/a.ts", 2), null);
      await change([], folders("../link/sub"));
      await editor.shows("../link/sub/b.ts");
      await editor.shows("a.ts", "2 Reviewer: First");
      assert.equal(editor.messages, []);
    },
    { rootUri: null },
  );
});

test("typing runs no git, in a review that was fetched and whose commit was amended since", async () => {
  const repo = topicRepo().publish();
  const other = repo.clone("Reviewer");
  await addNote({ path: "a.ts", start: 5, body: "Why?" }, { ...other.options, commit: 1 });
  await syncReviews(other.options);
  await syncReviews(repo.options);
  repo.prepend("a.ts", 1).amend();
  const live = await openLiveReview(repo.at(".", { GIT_TRACE: `${repo.env.HOME}/trace` }).options);
  const lineAfter = async (blanks) => {
    live.setUnsaved("a.ts", "\n".repeat(blanks) + source());
    return (await showOnDisk(live.uncheckedOptions)).notes[0].anchor?.current?.start;
  };
  try {
    assert.is(await lineAfter(2), 7);
    repo.write("../trace", "");
    assert.is(await lineAfter(3), 8);
    // The program that reads objects is started again after a pause.
    assert.not.match(repo.read("../trace"), /git (?!cat-file)/);
  } finally {
    live.close();
  }
});

test("a failure is one message, takes the diagnostics away, and passes", async () => {
  const repo = topicRepo();
  await note(repo, 2, "Why?");
  await withEditor(repo, async (editor) => {
    await editor.open("a.ts");
    await editor.shows("a.ts", "2 Reviewer: Why?");
    const config = repo.read(".git/config");
    repo.write(".git/config", "[broken");
    await editor.told(/bad config line/);
    await editor.shows("a.ts");
    await editor.type("a.ts", `\n${source()}`);
    assert.is(await editor.hover("a.ts", 3), undefined);
    for (const command of ["git-review.decide", "other"])
      await editor.request("workspace/executeCommand", { command, arguments: [{ uri: 1 }] });
    await editor.told(/the argument has \d faults/);
    await editor.told(/no command 'other'/);
    assert.equal(editor.messages, []);
    repo.write(".git/config", config);
    await editor.shows("a.ts", "3 Reviewer: Why?");
  });
});

test("a client that draws threads itself turns off what would be doubled", async () => {
  const repo = topicRepo();
  await note(repo, 2, "Why?");
  const off = { diagnostics: false, hover: "past", codeActions: false, codeLens: false };
  await withEditor(
    repo,
    async (editor) => {
      assert.not(editor.capabilities.codeActionProvider || editor.capabilities.codeLensProvider);
      assert.is(await editor.hover("a.ts", 2), undefined);
      assert.equal(editor.all("textDocument/publishDiagnostics"), []);
    },
    { initializationOptions: off },
  );
  const wrong = { initializationOptions: { hover: "no" } };
  await withEditor(repo, (editor) => editor.told(/hover/), wrong);
});

test.run();
