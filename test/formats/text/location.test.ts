import { test } from "uvu";
import * as assert from "uvu/assert";
import { parseFileLink, parseLocation } from "../../../lib/formats/text/location.ts";

const FILES = new Set(["f", "odd:3", "notes(1)", "a-1-b.ts"]);

function read(text) {
  try {
    const { path, start, end } = parseLocation(text, (name) => FILES.has(name));
    return start ? `${path} ${start} ${end}` : path;
  } catch (error) {
    return `${error.message}; ${error.hint}`;
  }
}

test("a location is read as forges, grep, compilers and tracebacks print it", () => {
  const cases = {
    "f 10 12": [
      "f:10-12",
      "f#L10-L12",
      "f#L10-12",
      "f#L10C3-L12C9",
      "f:10,12",
      "f:10..12",
      "f:10,+3",
      "f:10:4-12:1",
    ],
    "f 10 10": [
      "f:10",
      "f:10:",
      "f:10:7",
      "f#L10",
      "f:L10",
      "f:10:  if (a ? b:12:3)",
      "f:10:7: error: no 'x'",
      "f(10,7): error TS2304",
      "f-10-context",
      '  File "f", line 10, in main',
    ],
    "gone 10 10": ["gone:10", "gone:10:7", "gone:10:x = a[1:2]"],
    "odd:3 4 4": ["odd:3:4"],
    "a-1-b.ts 2 2": ["a-1-b.ts:2", "a-1-b.ts-2-x"],
  };
  for (const [meaning, texts] of Object.entries(cases))
    for (const text of texts) assert.is(read(text), meaning, text);
});

test("a name that only looks like a location stays a name", () => {
  for (const name of [...FILES, "gone-1-x", "c#", "a:b"]) assert.is(read(name), name);
});

test("what has no single meaning is refused with its cause", () => {
  assert.match(read("f:10+3"), "write f:10-12 or f:10-13");
  assert.match(read("f:12,10"), "ends before it starts");
  assert.match(read("f#L0"), "counted from 1");
  for (const text of ["", ":3", "f:", "f:3-", "f:ten", "f#Lx", "gone:1,2,3"])
    assert.match(read(text), "is not a location", text);
});

test("a link gives each way to part its revision from its path", () => {
  const readings = [
    { revision: "fix", path: "it/a b.ts" },
    { revision: "fix/it", path: "a b.ts" },
  ];
  for (const middle of ["o/r/blob", "group/sub/r/-/blob", "o/r/src/branch"]) {
    const link = `https://example.com/${middle}/fix/it/a%20b.ts?plain=1#L3-L4`;
    assert.equal(parseFileLink(link), { readings, start: 3, end: 4 });
  }
  assert.is(parseFileLink("f:3"), null);
  assert.throws(() => parseFileLink("https://example.com/o/r/pull/1"), /not a link to a file/);
  assert.throws(() => parseFileLink("https://example.com/o/r/pull/1/files#diff-0aR1"), /a diff/);
});

test.run();
