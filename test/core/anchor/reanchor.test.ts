import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { splitLines } from "../../../lib/core/changeset/content.ts";
import { placeName } from "../../../lib/core/text/wording.ts";
import { placer } from "../../support/reanchor.ts";
import { source } from "../../support/sandbox.ts";

const KNOWN = ["all", "file", "quote"] as const;
const check = <Values>(property: fc.IProperty<Values>) =>
  fc.assert(property, { seed: 7, numRuns: 300 });
const text = (lines) => lines.map((line) => `${line}\n`).join("");
const named = ({ state, current, candidates }) =>
  current ? placeName(current) : [state, ...candidates.map(placeName)].join(" ");

/** Where a note on `old` goes when that becomes `now`, with other code above and below. */
function follow(old, now, start = 1, end = start, known?) {
  const file = (middle) => ({ a: source(10) + text(middle) + source(10, 1) });
  return named(
    placer(file(old), file(now), known)({ path: "a", start: start + 10, end: end + 10 }),
  );
}

const line = fc.oneof(
  fc.constantFrom("", "}", "  return null;", "  if (ready) {", "\t);", "// 設計のメモ 😀"),
  fc.constantFrom(...splitLines(source(30))),
  fc.string({ unit: "grapheme", maxLength: 20 }),
);
const lines = fc.array(line, { minLength: 1, maxLength: 60, size: "max" });
const noted = lines.chain((all) =>
  fc.tuple(fc.nat(all.length - 1), fc.nat(5)).map(([at, more]) => ({
    all,
    note: { path: "a", start: at + 1, end: Math.min(all.length, at + 1 + more) },
  })),
);

test("a note on an unchanged file is exact", () => {
  check(
    fc.property(noted, lines, ({ all, note }, other) => {
      assert.is(
        placer({ a: text(all) }, { a: text(all), b: text([...other, ...all]) })(note).state,
        "exact",
      );
    }),
  );
});

test("every place and candidate is inside its file, and `edited` tells whether the text differs", () => {
  check(
    fc.property(noted, lines, lines, fc.constantFrom(...KNOWN), ({ all, note }, a, b, known) => {
      const after = { a: [...all.slice(0, note.start - 2), ...a], b };
      const { current, candidates, edited } = placer(
        { a: text(all) },
        { a: text(after.a), b: text(b) },
        known,
      )(note);
      for (const { path, start, end } of current ? [current] : candidates)
        assert.ok(start! >= 1 && start! <= end! && end! <= after[path].length);
      if (current)
        assert.is(
          edited,
          text(after[current.path].slice(current.start! - 1, current.end)) !==
            text(all.slice(note.start - 1, note.end)),
        );
    }),
  );
});

test("two equal candidates are never chosen between", () => {
  const gap = fc.integer({ min: 1, max: 8 });
  check(
    fc.property(
      gap,
      gap,
      fc.constantFrom("same hunk", "same file", "two files"),
      (size, apart, where) => {
        const [top, block, bottom] = [source(9), source(size, 5), source(9, 1)];
        const copy = (at) => `// ${"*+-".repeat(at)} part\n`.repeat(apart) + block + "// end\n";
        const after = {
          "same hunk": { a: top + copy(1) + copy(2) + bottom },
          "same file": { a: copy(1) + top + source(9, 2) + bottom + copy(2) },
          "two files": { a: top + bottom, b: copy(1), c: copy(2) },
        }[where];
        const before = { a: top + block + (where === "same file" ? source(9, 2) : "") + bottom };
        const { state, candidates } = placer(
          before,
          after as never,
        )({ path: "a", start: 10, end: 9 + size });
        if (where !== "same file" || size < 5)
          assert.equal([state, candidates.length], ["ambiguous", 2]);
      },
    ),
  );
});

test("a line that was doubled in place is ambiguous, and of two that became one neither is placed", () => {
  const it = "flushPendingWrites(queue);";
  assert.is(follow([it], [it, it]), "ambiguous a:11 a:12");
  assert.equal([follow([it, it], [it]), follow([it, it], [it], 2)], ["stale", "stale"]);
});

test("a block that is added or removed does not trade lines with its neighbour", () => {
  const block = (name) => [
    "@Test",
    `void ${name}() {`,
    `  check(${name}Input);`,
    "  tearDown();",
    "}",
    "",
  ];
  const [first, second] = [block("parsing"), block("printing")];
  assert.is(follow(["", ...second], ["", ...first, ...second], 2), "a:18");
  assert.is(follow(["", ...first], ["", ...first, ...second], 5), "a:15");
  assert.is(follow(["", ...first, ...second], ["", ...second], 2), "stale");
  assert.is(follow(["", ...first, ...second], ["", ...first], 11), "stale");
});

test("a twin never catches a note, however little of the old version is known", () => {
  const twin = source(4, 5);
  const before = {
    a: source(9) + twin + source(9, 1) + twin + source(9, 2),
    b: source(5, 3) + twin,
  };
  const after = { a: source(9) + source(9, 1) + twin + source(9, 2) };
  for (const known of KNOWN)
    for (const name of ["b", "renamed"])
      assert.is(
        named(
          placer(
            before,
            { ...after, [name]: `// new\n${before.b}` },
            known,
          )({ path: "a", start: 11 }),
        ),
        "stale",
        `${known} ${name}`,
      );
});

test("code that moves to a file with a twin goes to the new copy", () => {
  const [it, block] = ["return cachedResult ?? compute();\n", source(3, 5)];
  const before = { a: source(9) + block + it + source(9, 1), b: it + source(9, 2) };
  for (const known of KNOWN)
    assert.is(
      named(
        placer(
          before,
          { a: source(9) + source(9, 1), b: before.b + block + it },
          known,
        )({ path: "a", start: 13 }),
      ),
      "b:14",
      known,
    );
});

test("notes follow code that is split, joined or rewrapped", () => {
  const [joined, split] = [
    ['send(client, "hello", retries);'],
    ["send(", "  client,", "  'hello',", "  retries,", ")"],
  ];
  assert.is(follow(joined, split), "a:11-15");
  assert.equal(
    [follow(split, joined, 3), follow(split, joined, 1, 5), follow(split, joined, 5)],
    ["a:11", "a:11", "a:11"],
  );
  assert.is(follow(joined, split.toSpliced(3, 0, "  timeoutInSeconds,")), "a:11-16");
  const prose = ["# The cache is dropped whenever the", "# settings change on disk."];
  assert.is(
    follow(prose, ["// The cache is dropped", "// whenever the settings", "// change on disk."], 2),
    "a:12-13",
  );
});

test("a new name counts as a rename only if it is used twice", () => {
  const named = (name) => [`let ${name} = 0;`, `${name}++;`];
  assert.is(follow(named("unacknowledged"), named("pendingCount"), 2), "a:12");
  assert.is(follow(["unacknowledged++;"], ["pendingCount++;"]), "stale");
});

test("an edit in place wins over a stray copy of the old line, and swapped lines keep their notes", () => {
  const it = "validateOptions(options, defaults, schema);";
  const after = { a: source(9) + text([it.replace(")", ", true)")]) + source(9, 1) + text([it]) };
  assert.is(
    named(placer({ a: source(9) + text([it]) + source(9, 1) }, after)({ path: "a", start: 10 })),
    "a:10",
  );
  const pair = ["import { readFileSync } from 'disk';", "import { readFileAsync } from 'disk';"];
  assert.equal(
    [follow(pair, pair.toReversed(), 1), follow(pair, pair.toReversed(), 2)],
    ["a:12", "a:11"],
  );
});

test("a range that is torn in two equal halves is ambiguous", () => {
  const [one, two] = [source(4, 5), source(4, 6)];
  const place = placer({ a: source(9) + one + two }, { a: source(9), b: one, c: two });
  assert.is(named(place({ path: "a", start: 10, end: 17 })), "ambiguous b:1-4 c:1-4");
});

test("a file of very short lines is followed through a rename and a split", () => {
  const numbers = (from, to) => text(Array.from({ length: to - from + 1 }, (_, at) => from + at));
  const at = (after) => named(placer({ a: numbers(1, 40) }, after)({ path: "a", start: 30 }));
  assert.is(at({ b: numbers(0, 40) }), "b:31");
  assert.is(at({ b: numbers(1, 20), c: numbers(21, 40) }), "c:10");
  assert.is(at({ a: numbers(1, 29) + numbers(31, 41) }), "stale");
});

test("large files of like lines are followed, even when every line changes", () => {
  const rows = (row) => text(Array.from({ length: 5000 }, (_, at) => row(at)));
  const at = (before, after) =>
    named(placer({ a: before }, { a: after })({ path: "a", start: 3000 }));
  assert.is(
    at(
      rows((n) => `put(table, ${n});`),
      `// head\n${rows((n) => `put(lookup, ${n});`)}`,
    ),
    "a:3001",
  );
  assert.is(
    at(
      rows((n) => `put(${n % 7});`),
      rows((n) => `put(${n % 7});${n % 500 === 0 ? "\n// mark" : ""}`),
    ),
    "a:3006",
  );
});

test.run();
