import fc from "fast-check";
import stringWidth from "string-width";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { joinSuggestion, splitSuggestion } from "../../../lib/core/review/suggestion.ts";
import { decodeInput } from "../../../lib/frontends/tui/io/input.ts";
import { editBox, layOutBox, textBox } from "../../../lib/frontends/tui/model/text-box.ts";

const keys = (text) => decodeInput(text, true).inputs.map(({ key }) => key);

test("keys have the same names, whichever sequence a terminal sends for them", () => {
  assert.equal(keys("j設😀\r\t\x7f\x04"), ["j", "設", "😀", "enter", "tab", "backspace", "ctrl-d"]);
  assert.equal(keys("\x1b[A\x1bOA\x1b[H\x1b[1~\x1b[6~\x1b[3~"), [
    "up",
    "up",
    "home",
    "home",
    "pagedown",
    "delete",
  ]);
  assert.equal(keys("\x1b[1;5D\x1bb\x1b\r\x1b[13;5u"), [
    "ctrl-left",
    "alt-b",
    "alt-enter",
    "ctrl-enter",
  ]);
});

test("Escape is not lost to the key after it, and an unknown sequence types nothing", () => {
  assert.equal(keys("\x1bq\x1b\x1b[B\x1b"), ["escape", "q", "escape", "down", "escape"]);
  assert.equal(keys("\x1b[24~\x1b[?62;4c\x1b[I\x1bOP"), []);
});

test("the mouse, pastes and the background's colour are read", () => {
  const text =
    '\x1b[<0;5;3M\x1b[<0;5;3m\x1b[<32;5;4M\x1b[M`!"\x1b[200~q\r\n\x1b[A\x1b[201~\x1b]11;rgb:ffff/ffff/dddd\x1b\\';
  assert.equal(decodeInput(text).inputs, [
    { type: "mouse", action: "press", x: 4, y: 2 },
    { type: "mouse", action: "drag", x: 4, y: 3 },
    { type: "mouse", action: "wheel-up", x: 0, y: 1 },
    { type: "paste", text: "q\n\x1b[A" },
    { type: "background", dark: false },
  ]);
});

test("input reads the same wherever it is cut in two", () => {
  const text = "a\x1b[1;5C\x1b[<65;10;10M\x1b[200~x\ry\x1b[201~\x1b]11;rgb:00/00/00\x1b\\\x1bOBz";
  for (let at = 0; at <= text.length; at++) {
    const first = decodeInput(text.slice(0, at));
    const second = decodeInput(first.rest + text.slice(at));
    assert.equal([...first.inputs, ...second.inputs], decodeInput(text).inputs, `cut at ${at}`);
  }
});

test("the box edits whole characters, words and lines", () => {
  const after = (text, ...pressed) => {
    const box = pressed.reduce((it, key) => editBox(it, key, 10), textBox(text));
    return `${box.text.slice(0, box.caret)}|${box.text.slice(box.caret)}`;
  };
  assert.is(after("a👨‍👩‍👧e\u0301", "backspace", "left"), "a|👨‍👩‍👧");
  assert.is(after("one two  ", "ctrl-w"), "one |");
  assert.is(after("ab\ncd", "left", "ctrl-u", "backspace"), "ab|d");
  assert.is(after("設計メモ\nabcd", "up"), "設計|メモ\nabcd");
  assert.is(after("\nabcd", "up", "x", "down"), "x\na|bcd");
  assert.is(after("first line wraps", "up", "home", "ctrl-k", "pageup"), "|");
});

test("the box never draws past its width, and never loses the caret", () => {
  const pieces = fc.constantFrom("a", "word ", " ", "\t", "\n", "設", "😀", "e\u0301", "\x1b");
  const pressed = fc.array(fc.constantFrom("left", "up", "down", "alt-b", "delete", "end"));
  const property = fc.property(
    fc.array(pieces, { maxLength: 60 }),
    pressed,
    fc.integer({ min: 8, max: 30 }),
    (parts, moves, columns) => {
      const box = moves.reduce((it, key) => editBox(it, key, columns), textBox(parts.join("")));
      const { lines, caret } = layOutBox(box, columns);
      assert.ok(lines.every(({ text }) => stringWidth(text) <= columns && !text.includes("\x1b")));
      assert.ok(caret.x <= stringWidth(lines[caret.y].text));
      assert.ok(box.text.slice(0, box.caret).isWellFormed());
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a suggestion comes out of the box as it went in", () => {
  for (const suggestion of [null, "", "\n", "\ta\n\n", "```\nb\n```", "a\n\nb"])
    assert.equal(splitSuggestion(joinSuggestion({ body: "Why", suggestion })), {
      body: "Why",
      suggestion,
    });
});

test.run();
