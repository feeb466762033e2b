import { test } from "uvu";
import * as assert from "uvu/assert";
import { TextDocument } from "vscode-languageserver-textdocument";
import { decideNotes, replyToNote } from "../../../lib/index.ts";
import { note, notesOf, withEditor } from "../../support/lsp-review.ts";
import { source, topicRepo } from "../../support/sandbox.ts";

const titles = (actions) => actions.map(({ title }) => title);
const undated = (text) => text.replace(/\d{4}-\d\d-\d\d/g, "DAY");
const edited = (text, { edit }) =>
  TextDocument.applyEdits(TextDocument.create("", "", 0, text), edit.documentChanges[0].edits);

test("hover shows the thread, and then those of earlier reviews", async () => {
  const repo = topicRepo();
  const old = await note(repo, 10, "Keep this order");
  await decideNotes("dismiss", [old], { ...repo.options, body: "On purpose" });
  repo.sh("git switch -q main; git merge -q topic; git switch -q -c next");
  repo.prepend("a.ts", 1).commit();
  const id = await note(repo, 11, "Use `<T>`", { suggestion: "let b;" });
  await replyToNote(id, "Agreed", repo.options);
  await withEditor(repo, async (editor) => {
    await editor.open("a.ts", `\n${repo.read("a.ts")}`);
    assert.is(await editor.hover("a.ts", 11), undefined);
    assert.fixture(
      undated(await editor.hover("a.ts", 12)).replace(/review topic\S*/, "review topic"),
      [
        `**Reviewer** · DAY · open · suggestion · ${id.slice(0, 8)}`,
        "> Use `<T>`",
        "Suggests:",
        "```ts\nlet b;\n```",
        "**Author** replied · DAY",
        "> Agreed",
        "---",
        "From the landed review topic",
        `**Reviewer** · DAY · dismissed · ${old.slice(0, 8)}`,
        "> Keep this order",
        "**Author** dismissed · DAY",
        "> On purpose",
      ].join("\n\n"),
    );
  });
  const plain = await withEditor(repo, (editor) => editor.hover("a.ts", 11), { capabilities: {} });
  assert.match(undated(plain), "Author replied · DAY\n\n    Agreed");
});

test("a thread is resolved and reopened, but not while it has more in it than was offered", async () => {
  const repo = topicRepo();
  const id = await note(repo, 10, "Why?");
  await withEditor(repo, async (editor) => {
    await editor.open("a.ts");
    const offered = await editor.actions("a.ts", 9, 10);
    assert.equal(titles(offered), [
      "Reply to Reviewer's “Why?”",
      "Resolve Reviewer's “Why?”",
      "Add a note on lines 9-10",
      "Suggest a change to lines 9-10",
    ]);
    assert.equal(await editor.actions("a.ts", 10, 10, { only: ["source.fixAll"] }), []);
    await replyToNote(id, "And another thing", repo.options);
    await editor.request("workspace/executeCommand", offered[1].command);
    await editor.told(/is at revision 2, not 1/);

    const lenses = () =>
      editor.request("textDocument/codeLens", { textDocument: { uri: editor.uri("a.ts") } });
    const [reply, resolve] = await lenses();
    assert.equal([reply.range.start.line, reply.command.title], [9, "Reply to Reviewer"]);
    await editor.request("workspace/executeCommand", resolve.command);
    assert.is((await notesOf(repo))[0].status, "resolved");
    assert.equal(await lenses(), []);
    await editor.act("Reopen", "a.ts", 10);
    await editor.shows("a.ts", "10 Reviewer: Why? (1 reply)");
  });
});

test("a suggestion is an edit of the unsaved text, and resolves its thread only once it is saved", async () => {
  const repo = topicRepo();
  const line = source().split("\n")[9];
  await note(repo, 10, "Check it", { suggestion: `${line}\ncheck();` });
  await withEditor(repo, async (editor) => {
    const text = `// unsaved\n${source()}`;
    await editor.open("a.ts", text);
    const action = await editor.act("Apply the suggestion", "a.ts", 11);
    assert.is(action.edit.documentChanges[0].textDocument.version, 1);
    const applied = edited(text, action);
    assert.is(applied, text.replace(line, `${line}\ncheck();`));
    assert.is(repo.read("a.ts"), source());
    await editor.type("a.ts", applied);
    assert.not.match(titles(await editor.actions("a.ts", 11)).join(), "Apply");

    // Undone, and saved.
    await editor.save("a.ts", text);
    await editor.told(/stays open/);
    assert.is((await notesOf(repo))[0].status, "open");
    await editor.save("a.ts", applied);
    await editor.told(/resolved/);
    assert.is((await notesOf(repo))[0].events[0].body, "Applied the suggestion.");
  });
});

test("an applied suggestion keeps line ends, and an outdated one is not offered", async () => {
  const cases = [
    ["crlf.ts", "one\r\ntwo\r\nthree\r\n", 2, "2\nII", "one\r\n2\r\nII\r\nthree\r\n"],
    ["open-end.ts", "four\nfive 😀", 2, "5\nV", "four\n5\nV"],
    ["grows.ts", "six\nseven", 2, "seven\neight", "six\nseven\neight"],
    ["deleted.ts", "nine\nten", 2, "", "nine"],
    ["only.ts", "eleven\n", 1, "", ""],
  ] as const;
  const repo = topicRepo();
  for (const [path, text] of cases) repo.write(path, text);
  repo.commit();
  for (const [path, , start, suggestion] of cases)
    await note(repo, start, "So", { path, suggestion });
  await note(repo, 10, "So", { suggestion: "x" });
  await withEditor(repo, async (editor) => {
    for (const [path, text, start, , wanted] of cases) {
      await editor.open(path);
      assert.is(edited(text, (await editor.actions(path, start))[0]), wanted);
    }
    await editor.open("a.ts", source().replace(", 10);", ", 10, true);"));
    assert.match(titles(await editor.actions("a.ts", 10))[0], "Reply");
  });
});

test.run();
