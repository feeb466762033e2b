import { stripVTControlCharacters } from "node:util";
import fc from "fast-check";
import stringWidth from "string-width";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { addNotes } from "../../../lib/actions/add.ts";
import { browseReview } from "../../../lib/actions/browse.ts";
import { diffReview } from "../../../lib/actions/diff.ts";
import { once } from "../../../lib/core/memoize.ts";
import { loadHighlighter } from "../../../lib/formats/text/highlight.ts";
import { drawScreen } from "../../../lib/frontends/tui/draw/screen.ts";
import { decodeInput } from "../../../lib/frontends/tui/io/input.ts";
import { settle, update } from "../../../lib/frontends/tui/update/update.ts";
import { emptyRepo, source } from "../../support/sandbox.ts";
import { ESC, openScreen, stateOf } from "../../support/screen.ts";

// oxlint-disable-next-line no-control-regex -- only colours may reach the terminal
const COLOUR = /\x1b\[[\d;]*m/g;

/** Every kind of file and thread, with text that is wide, long or out to steer a terminal. */
const awkward = once(async () => {
  const repo = emptyRepo()
    .write("lib/a.ts", source(120))
    .write("old name.ts", source(30, 2))
    .write("gone.ts", source(5, 3))
    .write("same.ts", source(30, 4))
    .write("link", "text\n")
    .commit();
  repo.sh(
    "git switch -q -c topic; git mv 'old name.ts' lib/new.ts; rm gone.ts link; ln -s lib link",
  );
  repo
    .edit("lib/a.ts", (text) => text.replace(", 40)", ", 41)").replace(/.*, 90\).*\n/, ""))
    .write(
      "docs/設計/メモ 😀.md",
      `\t日本語のテキスト👨‍👩‍👧e\u0301\t${"長".repeat(90)}\r\n\x1b[2J\u202e\n${"x".repeat(5000)}`,
    )
    .write("logo.png", "\0\x01")
    .write("lost.ts", source(5, 5))
    .commit();
  const wide = "これは\t設計の😀メモです。".repeat(9);
  await addNotes(
    [
      { body: "On the whole" },
      { path: "docs/設計/メモ 😀.md", start: 1, body: `${wide}\x1b]0;title\x07`, suggestion: wide },
      { path: "lib/a.ts", start: 10, end: 12, body: "Far from a hunk", severity: "critical" },
      { path: "lib/a.ts", side: "old", start: 90, body: "Tall\n".repeat(50) },
      { path: "lib/a.ts", side: "old", start: 110, body: "Old and far" },
      { path: "old name.ts", side: "old", start: 3, body: "Under its old name" },
      { path: "same.ts", start: 20, body: "In an unchanged file" },
      { path: "logo.png", body: "On a binary" },
      { path: "lost.ts", start: 2, body: "Its code has gone" },
    ],
    { ...repo.options, author: { name: "査読者\x1b[31m", email: "reviewer@example.com" } },
  );
  repo.sh("git rm -q lost.ts; git commit -qm Drop");
  return { repo, browsed: await browseReview(repo.options) };
});

const press = (state, text) =>
  decodeInput(text, true).inputs.reduce(
    (it, input) => ({ ...update(it, input), request: null }),
    state,
  );

test("files that are parsed late are the same as those parsed at once", async () => {
  const { repo, browsed } = await awkward();
  const { files } = await diffReview(repo.options);
  assert.equal(
    browsed.files.map((file) => ({ ...file, viewed: "unread", conflict: false })),
    files,
  );
});

test("whatever is pressed, at any size, the screen is filled exactly and the cursor is on it", async () => {
  const { browsed } = await awkward();
  const highlight = await loadHighlighter(["a.ts", "a.md"]);
  const keys =
    "j j j k k t t T ] [ } { g G b v c C s r e p d A | f h l ? n / D \r \t \x04 \x15 \x05 \x19".split(
      " ",
    );
  const at = fc.tuple(
    fc.constantFrom(0, 32, 64, 65),
    fc.integer({ min: 1, max: 120 }),
    fc.integer({ min: 1, max: 30 }),
  );
  const size = fc.record({
    columns: fc.constantFrom(20, 40, 41, 80, 120, 200),
    rows: fc.constantFrom(8, 12, 24, 50),
  });
  const action = fc.oneof(
    { weight: 8, arbitrary: fc.constantFrom(...keys, " ", "設", ESC, ESC, ESC) },
    at.map((numbers) => `\x1b[<${numbers.join(";")}M`),
    size,
  );
  const theme = fc.constantFrom(undefined, null, "dark", "light");
  const actions = fc.array(action, { minLength: 30, maxLength: 50 });
  const property = fc.property(size, theme, actions, (first, theme, actions) => {
    let state = stateOf(browsed, { ...first, colour: theme !== undefined });
    if (theme !== undefined) state = { ...state, colours: { highlight, theme } };
    for (const it of actions) {
      state = typeof it === "string" ? press(state, it) : settle(state, { ...state, size: it });
      const { lines, caret } = drawScreen(state);
      const { columns, rows } = state.size;
      const bare = theme === undefined ? lines : lines.map((line) => line.replace(COLOUR, ""));
      assert.is(lines.length, rows);
      for (const line of bare) {
        assert.ok(stringWidth(line) <= columns && line.isWellFormed(), line);
        assert.not.match(line, /[\p{Cc}\u202e]/u);
      }
      if (state.mode.name === "read") assert.match(bare.join("\n"), /[▌█]/);
      if (caret) assert.ok(caret.x < columns && caret.y > 0 && caret.y < rows);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 60, endOnFailure: true, includeErrorInReport: true });
});

test("borders line up around wide characters and tabs", async () => {
  const { browsed } = await awkward();
  for (const columns of [40, 80, 200]) {
    const { lines } = drawScreen(
      press(stateOf(browsed, { columns, rows: 60, colour: true }), "ftt"),
    );
    const bare = lines.map((line) => stripVTControlCharacters(line));
    const thread = bare.filter((line) => line.startsWith("▌"));
    assert.ok(thread.length > 4 && thread.every((line) => /[╮│╯]$/.test(line)), thread.join("\n"));
    assert.is(new Set(thread.map((line) => stringWidth(line))).size, 1);
  }
});

test("every thread is on the page, under its own line, unified and side by side", async () => {
  const { repo } = await awkward();
  for (const keys of ["f", "f|"]) {
    const screen = await openScreen(repo, { columns: 120, rows: 300 });
    await screen.press(keys);
    const under = (code, body) =>
      assert.match(screen.text(), new RegExp(`${code}.*\\n.*╭.*\\n.*\\n.*${body}`));
    under(", 12\\);", "Far from a hunk");
    under(", 90\\);", "Tall");
    under("110 .*109 .*, 110\\);", "Old and far");
    under(", 2003\\);", "Under its old name");
    under(", 4020\\);", "In an unchanged file");
    under("logo.png .*binary", "On a binary");
    assert.match(
      screen.text(),
      /Unplaced notes.*\n.*lost.ts .*stale[^]*, 5002\);[^]*Its code has gone/,
    );
  }
});

test("the tree has status, open threads and folders", async () => {
  const screen = await openScreen((await awkward()).repo, { columns: 30, rows: 14 });
  await screen.press("\tjjj");
  assert.equal(
    screen
      .lines()
      .slice(1, 13)
      .map((line) => line.replace(/(\S) +/g, "$1 ")),
    [
      " Overview ●1",
      " docs/設計/",
      "   A メモ 😀.md ●1",
      " D gone.ts",
      " lib/",
      "▌ M a.ts ●3",
      "   R new.ts ●1",
      " M link",
      " A logo.png ●1",
      " · same.ts ●1",
      " Unplaced ●1",
      "",
    ],
  );
});

test("j reaches every line of a thread that is taller than the screen, and the wheel reaches both ends", async () => {
  const { browsed } = await awkward();
  let state = press(stateOf(browsed, { rows: 12 }), "/Tall\r");
  const edges: string[] = [];
  for (let count = 0; count < 60; count++, state = press(state, "j"))
    edges.push(
      ...(drawScreen(state)
        .lines.join("\n")
        .match(/(?<=▌ +)[╭╰]/g) ?? []),
    );
  assert.equal([...new Set(edges)], ["╭", "╰"]);
  state = press(state, "\x1b[<65;50;5M".repeat(200));
  assert.match(drawScreen(state).lines.at(-2), "╰");
  assert.match(drawScreen(state).lines.join("\n"), "Its code has gone");
  assert.match(
    drawScreen(press(state, "\x1b[<64;50;5M".repeat(200))).lines.join("\n"),
    /Overview.*\n.*╭/,
  );
});

test("a long line goes on below, whole, and a search finds any case unless it has a capital", async () => {
  const { browsed } = await awkward();
  const found = (keys, columns = 40) =>
    drawScreen(press(stateOf(browsed, { columns, rows: 40 }), keys)).lines;
  const long = found("/長\r").filter((line) => line.startsWith("▌"));
  assert.is(long.join("").match(/長/g).length, 90);
  assert.match(found("/far FROM\r").join("\n"), "Not found: far FROM");
  assert.match(found("/far from\r").join("\n"), /▌.*Far from a hunk/);
  assert.match(found("/ far\rnN", 80).join("\n"), /▌.*Old and far/);
});

test("only the files on the screen are parsed", async () => {
  const { browsed } = await awkward();
  const model = browsed.files.find(({ path }) => path === "lib/a.ts");
  const parsed = new Set();
  const files = Array.from({ length: 500 }, (_, index) => ({
    ...model,
    path: `f${1000 + index}.ts`,
    get hunks() {
      parsed.add(index);
      return model.hunks;
    },
  }));
  let state = stateOf({ ...browsed, notes: [], files }, { columns: 120 });
  for (const key of "jj]Gkk|g") drawScreen((state = press(state, key)));
  assert.ok(parsed.has(0) && parsed.has(499) && parsed.size <= 8, [...parsed].join());
});

test.run();
