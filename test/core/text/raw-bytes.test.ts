import { test } from "uvu";
import * as assert from "uvu/assert";
import { inEncodingOf, isLfsPointer, sameLines } from "../../../lib/core/changeset/stored-text.ts";
import { decodeExact, encodeExact, spellRawBytes } from "../../../lib/core/text/raw-bytes.ts";

const decoded = (bytes) => decodeExact(Buffer.from(bytes, "latin1"));

test("UTF-8 decodes as ever, also beside a line that is not", () => {
  for (const text of ["", "café\r\n😀", "\ufeffa", "a real \ufffd"])
    assert.is(decodeExact(Buffer.from(text)), text);
  assert.is(spellRawBytes(decoded("caf\xc3\xa9\ncaf\xe9\n")), "café\ncaf<E9>\n");
});

test("any bytes come back as they were, from well-formed text", () => {
  const pieces = [
    "a",
    "\n",
    "\xe9",
    "\xc3",
    "\xa9",
    "\xef\xbf\xbd",
    "\xed\xb3\xa9",
    "\xf4\x8f\xbb\xa9",
  ];
  for (const a of pieces)
    for (const b of pieces)
      for (const c of pieces) {
        const text = decoded(a + b + c);
        assert.ok(text.isWellFormed());
        assert.is(encodeExact(text).toString("latin1"), a + b + c);
      }
});

test("only ASCII and bytes go into a file of unknown encoding", () => {
  const latin = decoded("caf\xe9 = 1\n<FF>\n");
  const cases = [
    [latin, "x", "x"],
    [latin, decoded("th\xe8"), decoded("th\xe8")],
    [latin, "caf<E9> <FF>", decoded("caf\xe9 <FF>")],
    [latin, "café", "unknown-encoding"],
    [latin, "caf\ufffd", "lost"],
    ["a\n", "café <E9>", "café <E9>"],
    ["a\n", decoded("\xe9"), "not-utf-8"],
  ];
  for (const [file, suggestion, expected] of cases)
    assert.equal(Object.values(inEncodingOf(file, file.split("\n")[0], suggestion)), [expected]);
});

test("a line that a filter has shifted onto its twin is not the same line", () => {
  const second = { start: 2, end: 2 };
  assert.ok(sameLines(["$Id$", "a"], ["$Id: 1 $", "a"], second));
  assert.ok(sameLines(["a", "b"], ["a", "b", "secret"], second));
  assert.not.ok(sameLines(["x", "x"], ["secret", "x", "x"], second));
});

test("a text that only quotes a pointer is none", () => {
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${"a".repeat(64)}\nsize 12\n`;
  assert.equal([pointer, `${pointer}more`, `As in:\n${pointer}`].map(isLfsPointer), [
    true,
    false,
    false,
  ]);
});

test.run();
