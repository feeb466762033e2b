import { test } from "uvu";
import * as assert from "uvu/assert";
import { addNote } from "../../../lib/actions/add.ts";
import { decideNotes } from "../../../lib/actions/decide.ts";
import { diffReview } from "../../../lib/actions/diff.ts";
import { replyToNote } from "../../../lib/actions/reply.ts";
import { showReview } from "../../../lib/actions/show.ts";
import { placeName } from "../../../lib/core/text/wording.ts";
import { emptyRepo, source, topicRepo } from "../../support/sandbox.ts";
import { ESC, openScreen, SEND } from "../../support/screen.ts";

const notesOf = async (repo) => (await showReview(repo.options)).notes;
const add = async (repo, note, options = {}) =>
  (await addNote({ path: "a.ts", body: "Why?", ...note }, { ...repo.options, ...options })).notes[0]
    .id;
const placeOf = ({ anchor }) => anchor && `${anchor.current.side} ${placeName(anchor.current)}`;
const click = (x, y, button = 0) => `\x1b[<${button};${x + 1};${y + 1}M`;

/** Lines 50 and 51 of a.ts become one line, and b.ts is new. */
function editedRepo() {
  const repo = emptyRepo().write("a.ts", source(100)).commit();
  repo.sh("git switch -q -c topic");
  repo.edit("a.ts", (text) => text.replace(/.*, 50\).*\n.*\n/, "const both = 50;\n"));
  return repo.write("b.ts", source(3, 1)).commit();
}

test("a comment goes on the review, a file, a line, a range or the old side", async () => {
  const repo = editedRepo();
  const screen = await openScreen(repo);
  await screen.press(`cReview${SEND}`, `}cFile${SEND}`, `]vjcOld${SEND}`);
  await screen.press(`g/both\rcTwo\rlines\x14\x14\x14\x0f${SEND}`, `g]kvjjjjjjcRange${SEND}`);
  const notes = await notesOf(repo);
  assert.equal(notes.map(placeOf), [
    null,
    "new a.ts",
    "old a.ts:50-51",
    "new a.ts:50",
    "new a.ts:49-51",
  ]);
  const { body, severity, kind } = notes[3];
  assert.equal([body, severity, kind], ["Two\nlines", "high", "defect"]);
  assert.match(screen.cursor(), /lines 49-51 \w+ open[^]*Author, just now[^]*Range/);
});

test("side by side, the half that the cursor is in takes the comment", async () => {
  const repo = editedRepo();
  const screen = await openScreen(repo);
  await screen.press(`|]hcLeft${SEND}`, `g]lcRight${SEND}`);
  assert.equal((await notesOf(repo)).map(placeOf), ["old a.ts:50", "new a.ts:50"]);
});

test("a drag selects, and a paste is text in the box and nothing outside it", async () => {
  const repo = topicRepo();
  const screen = await openScreen(repo);
  const paste = "\x1b[200~q\r\tx\x1b[201~";
  await screen.press(paste, click(20, 8), click(20, 5, 32), `c${paste}${SEND}`);
  const [note] = await notesOf(repo);
  assert.equal([placeOf(note), note.body], ["new a.ts:3-6", "q\n\tx"]);
});

test("hidden lines expand, and take comments", async () => {
  const repo = editedRepo();
  const screen = await openScreen(repo);
  await screen.press("jj");
  assert.match(screen.cursor(), "46 hidden lines");
  await screen.press("\r");
  assert.match(screen.cursor(), "26 hidden lines");
  await screen.press("E/, 100)\r", `cLast${SEND}`);
  assert.equal((await notesOf(repo)).map(placeOf), ["new a.ts:99"]);
  assert.not.match(screen.text(), /hidden|rest of the file/);
});

test("a suggestion starts from the selected code, and is applied after asking", async () => {
  const repo = topicRepo();
  const screen = await openScreen(repo);
  await screen.press("]vjs", ` // mended${SEND}`);
  const [first, second] = source().split("\n");
  assert.is((await notesOf(repo))[0].suggestion, `${first}\n${second} // mended`);
  await screen.press("an");
  assert.is(repo.read("a.ts"), source());
  await screen.press("ay");
  assert.is(repo.read("a.ts"), source().replace(second, `${second} // mended`));
  assert.match(screen.text(), /mended\n▌ +▸ resolved/);
});

test("a thread is answered, edited and decided", async () => {
  const repo = topicRepo();
  const id = await add(repo, { start: 20, suggestion: "kept" });
  const screen = await openScreen(repo);
  const after = async (...keys) => {
    await screen.press(...keys);
    return (await notesOf(repo))[0];
  };
  assert.is((await after(`trBecause${SEND}`, `e2!${SEND}`)).replies[0].body, "Because!");
  const { severity, body, suggestion } = await after(`e1\x14${SEND}`);
  assert.equal([severity, body, suggestion], ["low", "Why?", "kept"]);
  assert.is((await after("x")).status, "resolved");
  assert.is((await after("o")).status, "open");
  assert.is((await after(`d${SEND}`)).status, "dismissed");
  const accepted = await after(`o!Rare${SEND}`);
  assert.equal([accepted.status, accepted.events.at(-1).body], ["accepted-risk", "Rare"]);
  await screen.press("o");
  await decideNotes("dismiss", [id], { ...repo.options, provenance: "agent" });
  await screen.controller.refresh();
  assert.match(screen.lines().at(-1), "y confirm");
  assert.is((await after("y")).status, "dismissed");
});

test("a note without a place is given one, from its candidates or by hand", async () => {
  const repo = topicRepo().write("b.ts", source(8, 7)).commit();
  await add(repo, { path: "b.ts", start: 4 });
  repo.sh("git rm -q b.ts");
  repo
    .write("c.ts", source(20, 8) + source(8, 7))
    .write("d.ts", source(20, 9) + source(8, 7))
    .commit();
  const screen = await openScreen(repo);
  await screen.press("tpj");
  assert.match(screen.cursor(), /24 \+ const.*7004[^]*2 d.ts:24/);
  await screen.press("\r");
  assert.is(placeOf((await notesOf(repo))[0]), "new d.ts:24");
  await screen.press("pg]vjp");
  assert.is(placeOf((await notesOf(repo))[0]), "new a.ts:1-2");
});

test("a round: view each file, give a verdict, then see only what changed since", async () => {
  const repo = editedRepo().write("lib/c.ts", "c\n").commit();
  const screen = await openScreen(repo.at("lib"));
  await screen.press("}m");
  assert.match(screen.cursor(), "b.ts");
  await screen.press("mm", `ArNot yet${SEND}`);
  assert.match(screen.lines()[0], "changes requested · 0 open · 3/3 viewed");
  await screen.press("g");
  assert.match(screen.text(), /Author requested changes\n +Not yet/);
  repo.edit("b.ts", (text) => `${text}const later = 1;\n`).amend();
  await screen.press("RL");
  assert.match(screen.text(), /b.ts +changed since viewed +\+1 [^]*\+ const later/);
  assert.not.match(screen.text(), /a\.ts|c\.ts|changes requested/);
  await screen.press(`Aa${SEND}`);
  const { verdicts } = await diffReview(repo.options);
  assert.equal(
    verdicts.map(({ verdict, state }) => `${verdict} ${state}`),
    ["approve standing"],
  );
});

test("only open threads are copied", async () => {
  const repo = topicRepo();
  await add(repo, { start: 3, body: "Still open" });
  await decideNotes("resolve", [await add(repo, { body: "Settled" })], repo.options);
  const screen = await openScreen(repo);
  await screen.press("Y");
  assert.match(screen.copied[0], /a\.ts:3[^]*Still open/);
  assert.not.match(screen.copied[0], "Settled");
});

test("notes that arrive move neither the cursor nor the text in the box", async () => {
  const repo = topicRepo();
  const screen = await openScreen(repo);
  await screen.press("/, 12)\rcHalf a tho");
  const place = () => screen.lines().flatMap((line, y) => (/▌|Half/.test(line) ? [[y, line]] : []));
  const before = place();
  await add(repo, { start: 10, body: "From an agent" }, { provenance: "agent", producer: "bot" });
  await screen.controller.refresh();
  assert.match(screen.text(), /\[agent: bot\][^]*From an agent/);
  assert.equal(place(), before);
});

test("a thread is not settled over a reply that was not seen, and the reason is kept", async () => {
  const repo = topicRepo();
  const id = await add(repo, { start: 2 });
  const screen = await openScreen(repo);
  await screen.press("tdNot a bug");
  await replyToNote(id, "It is worse", repo.options);
  await screen.press(SEND);
  assert.match(screen.text(), /It is worse[^]*Not a bug[^]*Error: review .* is at revision/);
  await screen.press(SEND);
  assert.is((await notesOf(repo))[0].events[0].body, "Not a bug");
});

test("when the file changes under a comment, the text is kept and no line is guessed", async () => {
  const repo = topicRepo();
  const screen = await openScreen(repo);
  await screen.press("/, 5)\rcOn five");
  repo.write("other.ts", "elsewhere\n");
  await screen.press(SEND, "/, 9)\rcOn nine");
  repo.prepend("a.ts", 3);
  await screen.press(SEND);
  assert.match(screen.text(), /On nine[^]*a.ts is no longer as it is shown; Esc keeps/);
  assert.is((await notesOf(repo)).length, 1);
  await screen.press(ESC, "j", "k");
  assert.match(screen.text(), "The code has changed. R reloads it.");
  await screen.press("R", "D1", SEND);
  assert.equal((await notesOf(repo)).map(placeOf), ["new a.ts:8", "new a.ts:12"]);
});

test("text outlives a write that is refused, and a closed box", async () => {
  const repo = topicRepo();
  const screen = await openScreen(repo);
  await screen.press("]cLong thought");
  repo.sh("mv .git/objects .git/away; touch .git/objects");
  await screen.press(SEND);
  assert.match(screen.text(), /Long thought[^]*Error: /);
  repo.sh("rm .git/objects; mv .git/away .git/objects");
  await screen.press(ESC, "jcOther\x18", `kc!${SEND}`);
  assert.equal(
    (await notesOf(repo)).map(({ body }) => body),
    ["Long thought!"],
  );
  assert.equal(screen.controller.state.drafts, []);
});

test("it stays with its review when another branch is checked out", async () => {
  const repo = topicRepo();
  const screen = await openScreen(repo);
  repo.sh("git switch -q -c other main");
  await screen.press(`]cHere${SEND}`);
  assert.is((await showReview({ ...repo.options, review: "topic" })).notes.length, 1);
  assert.equal(await notesOf(repo), []);
});

test("a patch can be reviewed, and a clone without the code still reads the threads", async () => {
  const repo = editedRepo().publish();
  const { id } = repo.json("start --patch -", repo.sh("git diff main")).review;
  const patch = await openScreen(repo, undefined, { review: id });
  await patch.press(`]cOn a patch${SEND}`, "E");
  assert.match(patch.text(), /line 50 .*old side[^]*On a patch[^]*no more of this file/);
  await add(repo, { start: 50, body: "Quoted" });
  repo.sh("git review sync");
  const clone = repo.clone("Reviewer", "--single-branch -b main");
  clone.sh("git review sync");
  const without = await openScreen(clone, undefined, { review: "topic" });
  assert.match(without.text(), /does not have commit[^]*const both[^]*Quoted/);
});

test("a write's warning is shown with its result", async () => {
  const screen = await openScreen(topicRepo().prepend("a.ts", 1), { columns: 160 });
  await screen.press("A", "a", SEND);
  assert.match(screen.text(), /Approved\. Warning: a verdict covers committed work only/);
});

test.run();
