import { test } from "uvu";
import * as assert from "uvu/assert";
import { TextDocument } from "vscode-languageserver-textdocument";
import { decideNotes, replyToNote } from "../../../../lib/index.ts";
import { note, notesOf, withEditor } from "../../../support/lsp-review.ts";
import { source, topicRepo } from "../../../support/sandbox.ts";

const LINES = source().split("\n");

/** `ask` makes a request about the repository's work tree. */
function withClient(repo, use) {
  const params = {
    capabilities: { experimental: { gitReview: 1 } },
    initializationOptions: { diagnostics: false },
  };
  const start = (editor) =>
    use(
      (name, more?) => editor.request(`gitReview/${name}`, { root: editor.uri(""), ...more }),
      editor,
    );
  return withEditor(repo, start, params);
}

const refusal = (asked) =>
  asked.then(
    () => "no refusal",
    ({ message }) => message,
  );

test("every thread is in some document, and follows the editor's text", async () => {
  const repo = topicRepo().write("image.png", "\0").write("soon.txt", "only line\n");
  repo.edit("base.txt", (text) => text.replace(/.*\n/, "")).commit();
  await note(repo, 3, "On lines");
  await note(repo, 20, "Loses its code");
  await note(repo, 1, "Old", { path: "base.txt", side: "old" });
  await note(repo, null, "Binary", { path: "image.png" });
  await note(repo, 1, "Loses its file", { path: "soon.txt" });
  await note(repo, null, "General", { path: null });
  repo.sh("git rm -q soon.txt");
  await withClient(repo, async (ask, editor) => {
    await editor.open("a.ts", `// new\n${source().replace(`${LINES[19]}\n`, "")}`);
    const { threads } = await ask("threads");
    assert.equal(
      threads.map(({ document, lines, heading }) => `${document.kind} ${lines?.start} ${heading}`),
      [
        "new 4 a.ts · Line 4: On lines",
        "new undefined a.ts · Unplaced (stale): Loses its code",
        "old 1 base.txt · Line 1, old side: Old",
        "overview undefined image.png · Whole file: Binary",
        "overview undefined soon.txt · Unplaced (stale): Loses its file",
        "overview undefined Whole review: General",
      ],
    );
    assert.match(threads[1].comments[0].markdown, LINES[19]);
    assert.ok(editor.all("gitReview/changed").some(({ change }) => change === "text"));
  });
});

test("a thread says what can be done with it, and with each comment", async () => {
  const repo = topicRepo();
  const id = await note(repo, 3, "Shorter?", { suggestion: "x" });
  await replyToNote(id, "Mine", repo.options);
  await decideNotes("resolve", [id], { ...repo.options, provenance: "agent" });
  await withClient(repo, async (ask) => {
    const [{ label, decisions, comments }] = (await ask("threads")).threads;
    assert.is(label, "Line 3 · an agent proposes to resolve");
    assert.ok(decisions.includes("resolve") && decisions.includes("reopen"));
    assert.equal(
      comments.map((it) => [it.speaker, it.text, it.withdrawable, it.applicable]),
      [
        ["Reviewer", "Shorter?\n\n```suggestion\nx\n```", false, true],
        ["Author", "Mine", true, false],
        ["Author [agent]", null, false, false],
      ],
    );
  });
});

test("a note or a move goes to the lines that were chosen, or is refused", async () => {
  const repo = topicRepo();
  await withClient(repo, async (ask, editor) => {
    const document = { kind: "new", uri: editor.uri("a.ts") };
    const on = (start) => ({ document, lines: { start, end: start }, shown: source() });
    const add = (start, text) => ask("addNote", { on: on(start), text, severity: "high" });
    await editor.open("a.ts", `// new\n${source().replace(`${LINES[9]}\n`, "")}`);
    const added = await add(5, "```suggestion\nx\n```");
    assert.match(await refusal(add(10, "Gone")), "a.ts:10 is no longer the code that was chosen");
    const elsewhere = { on: on(5), text: "Astray", severity: "note", begunIn: "other" };
    assert.match(await refusal(ask("addNote", elsewhere)), "begun in another review, other");
    await editor.type("a.ts", `// new\n${source().replace(", 10);", ", 10, true);")}`);
    assert.match(await refusal(add(10, "Edited")), "a.ts:10 is no longer the code that was chosen");
    const [{ anchor, kind, severity, suggestion }, another] = await notesOf(repo);
    assert.equal(
      [anchor?.origin.text, kind, severity, suggestion, another],
      [LINES[4], "suggestion", "high", "x", undefined],
    );
    await ask("move", { review: "topic", note: added.note, to: on(7) });
    assert.is((await ask("threads")).threads[0].lines.start, 8);
    assert.match(await refusal(ask("oldFile", { path: "../x" })), "path");
  });
});

test("a suggestion is an edit of the editor's text, once", async () => {
  const repo = topicRepo();
  const comment = await note(repo, 3, "Explain", { suggestion: `// why\n${LINES[2]}` });
  await withClient(repo, async (ask, editor) => {
    const edit = (shown) => ask("suggestion", { uri: editor.uri("a.ts"), comment, shown });
    const before = `// new\n${source()}`;
    await editor.open("a.ts", before);
    const after = TextDocument.applyEdits(TextDocument.create("", "", 0, before), [
      await edit(before),
    ]);
    assert.is(after, before.replace(LINES[2], "// why\n$&"));
    await editor.type("a.ts", after);
    assert.match(await refusal(edit(after)), "applied already");
    assert.is(repo.read("a.ts"), source());
  });
});

test("a mark and a verdict are of the code that was shown, and a sync asks before it discloses", async () => {
  const repo = topicRepo().publish();
  repo.sh("git switch -q -c secret; git mv base.txt moved.txt");
  repo.commit();
  await withClient(repo, async (ask, editor) => {
    const { name: review, fingerprint, files } = await ask("outline");
    const { path, oldPath, blob } = files.find(({ status }) => status === "renamed");
    const { base64 } = await ask("oldFile", { path: oldPath });
    assert.is(Buffer.from(base64, "base64").toString(), source(20, 1));
    const mark = () => ask("viewed", { review, path, seen: { fingerprint, blob }, undo: false });
    await mark();
    repo.prepend(path, 1).commit();
    assert.match(await refusal(mark()), "no longer as it is shown");
    assert.is((await ask("outline")).files.find((it) => it.path === path).mark, "changed");
    const target = { type: "verdict", verdict: "approve" };
    const draft = { target, text: "", severity: "note", kind: "comment" };
    assert.match(await refusal(ask("send", { review, draft, fingerprint })), "has changed");

    editor.answers["gitReview/confirm"] = () => false;
    assert.equal(await ask("sync"), ["Nothing was sent"]);
    assert.match(editor.all("gitReview/confirm")[0].detail, "Branch secret is not pushed");
  });
});

test.run();
