import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { relative } from "node:path";
import { fileURLToPath } from "node:url";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { note, notesOf, withEditor } from "../../support/lsp-review.ts";
import { source, topicRepo } from "../../support/sandbox.ts";

/** Takes a code action that opens a draft, and gives the ways to save that. */
async function begin(editor, ...action) {
  const count = editor.all("window/showDocument").length;
  await editor.act(...action);
  const file = fileURLToPath(
    (await editor.until(() => editor.all("window/showDocument")[count])).uri,
  );
  const blank = readFileSync(file, "utf8");
  const save = (text, box = " ", change = (it) => it) =>
    writeFileSync(file, change(text + blank.replace("[ ]", `[${box}]`)));
  return { file, blank, save, path: relative(editor.repo.cwd, file) };
}

const repliesOf = async (repo) => (await notesOf(repo))[0].replies.map(({ body }) => body);

test("a reply is sent when its box is ticked, once, and no save before or after that sends anything", async () => {
  const repo = topicRepo();
  const id = (await note(repo, 10, "Why?")).slice(0, 8);
  await withEditor(repo, async (editor) => {
    const draft = await begin(editor, "Reply", "a.ts", 10);
    assert.match(draft.blank, "    Why?");
    draft.save("Because the");
    await editor.shows(draft.path, `1 Not sent yet. Reply to ${id}: Because the`);
    assert.equal(await repliesOf(repo), []);
    assert.is((await begin(editor, "Reply", "a.ts", 10)).file, draft.file);

    // A second editor has the same work tree open.
    await withEditor(repo, async (second) => {
      await second.shows(draft.path, `1 Not sent yet. Reply to ${id}: Because the`);
      draft.save("Because the cache\r\n\r\n# is cold", "x");
      await editor.shows(draft.path);
    });
    assert.not(existsSync(draft.file));
    draft.save("Because the cache\n\n# is cold", "x");
    await editor.until(() => !existsSync(draft.file));
    const reply = (await notesOf(repo))[0].replies[0].id.slice(0, 8);
    draft.save("And al", "x");
    await editor.shows(
      draft.path,
      `1 Not sent yet. Correction of ${reply}: And al. Save with [xx] to send`,
    );
    assert.equal(await repliesOf(repo), ["Because the cache\n\n# is cold"]);
    draft.save("And also", "xx");
    await editor.told(/corrected/);
    assert.equal(await repliesOf(repo), ["And also"]);
  });
});

test("a draft outlives its editor, and is sent if that saves and quits in one step", async () => {
  const repo = topicRepo();
  await note(repo, 10, "Why?");
  const draft = await withEditor(repo, (editor) => begin(editor, "Reply", "a.ts", 10));
  draft.save("Kept");
  await withEditor(repo, async (editor) => {
    await editor.until(() => editor.diagnostics(draft.path)[0]);
    draft.save("Kept", "x");
  });
  assert.equal(await repliesOf(repo), ["Kept"]);
});

test("a note is put on the lines that were chosen, in unsaved text that has moved since", async () => {
  const repo = topicRepo();
  await withEditor(repo, async (editor) => {
    const text = `const unsaved = true;\n${source()}`;
    await editor.open("a.ts", text);
    const draft = await begin(editor, "Suggest a change", "a.ts", 1, 2);
    await editor.type("a.ts", `// one\n// two\n${text}`);
    draft.save("Shorter", "X", (it) =>
      it.replace("= true", "= 1").replace("Severity: note", "Severity: High"),
    );
    await editor.told(/added \w+ on a.ts:3-4/);
    await editor.shows("a.ts", "3 Author: Shorter (high, suggestion)");
    await editor.save("a.ts", text);
    const [{ anchor, suggestion }] = await notesOf(repo);
    assert.equal(anchor.current, { path: "a.ts", side: "new", start: 1, end: 2 });
    assert.is(suggestion, `const unsaved = 1;\n${source(1).trim()}`);
  });
});

test("a draft that cannot be sent is kept, and takes another tick", async () => {
  const repo = topicRepo();
  await withEditor(repo, async (editor) => {
    await editor.open("a.ts");
    const draft = await begin(editor, "Add a note", "a.ts", 10);
    draft.save("", "x");
    await editor.told(/not sent: there is no text/);
    assert.not.match(JSON.stringify(await editor.actions("a.ts", 12)), "Move the draft");
    draft.save("Half a", "x");
    await editor.shows(
      draft.path,
      "1 Not sent yet. Note on a.ts:10: Half a. Save with [xx] to send",
    );
    draft.save("Whole", "xx", (it) => `${it}\nand an afterthought`);
    await editor.told(/'and an afterthought' is below the line/);
    await editor.type("a.ts", source().replace(", 10);", ", 10, true);"));
    draft.save("Whole", "xxx");
    await editor.told(/a.ts:10 has changed since/);
    const moved = await begin(editor, "Move the draft “Whole” to line 12", "a.ts", 12);
    assert.match(moved.blank, source().split("\n")[11]);
    assert.not(existsSync(draft.file));
    repo.sh("git switch -q -c other main; git checkout -q topic a.ts");
    moved.save("", "x");
    await editor.told(/begun in another review/);
    repo.sh("git switch -q topic");
    assert.equal(await notesOf(repo), []);
    moved.save("", "xx");
    await editor.told(/added \w+ on a.ts:12/);
    moved.save("The ", "xxx");
    await editor.told(/corrected/);
    assert.equal(
      (await notesOf(repo)).map(({ body }) => body),
      ["The Whole"],
    );
  });
});

test("a note that would quote other lines than the editor's is refused before anyone types", async () => {
  const repo = topicRepo().write(".gitattributes", "filtered.ts filter=strip\n");
  repo.sh("git config filter.strip.clean 'sed /secret/d'");
  repo
    .write("filtered.ts", source(5, 3))
    .write(".gitignore", "ignored.ts\n")
    .write("ignored.ts", "a\n");
  repo.write("latin.ts", Buffer.from("café\n", "latin1")).commit();
  await withEditor(repo, async (editor) => {
    const refuses = async (path, text, reason) => {
      await editor.open(path, text);
      await editor.act("Add a note", path, 1);
      await editor.told(reason);
    };
    await refuses("new.ts", "fresh\n", /new.ts is not on disk; save first/);
    await refuses("filtered.ts", `secret\n${source(5, 3)}`, /filter 'strip'.*save first/);
    await refuses("latin.ts", "café\nmore\n", /not UTF-8.*save first/);
    await refuses("ignored.ts", "a\n", /not in the code under review/);
    repo.sh("GIT_SEQUENCE_EDITOR='sed -i.old 1s/pick/edit/' git rebase -q -i main");
    await refuses("a.ts", `// unsaved\n${source()}`, /save first/);
    assert.equal(editor.all("window/showDocument"), []);

    editor.answers["window/showDocument"] = () => Promise.reject(new Error("unknown method"));
    await editor.save("a.ts", `// saved\n${source()}`);
    await editor.act("Add a note", "a.ts", 1);
    await editor.told(/write in .*note-\w+\.md/);
  });
});

test.run();
