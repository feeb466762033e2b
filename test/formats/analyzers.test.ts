import { test } from "uvu";
import * as assert from "uvu/assert";
import { readFile } from "../../lib/formats/import.ts";
import { sarif, sarifResult } from "../support/files.ts";

function reportOf(content, options = {}) {
  const file = readFile(
    typeof content === "object" && !Buffer.isBuffer(content) ? JSON.stringify(content) : content,
    options,
  );
  if (!("report" in file)) throw new Error("not a report");
  return file.report;
}

const findingsOf = (content, options = {}) =>
  reportOf(content, options).runs.flatMap(({ tool, findings }) =>
    findings.map(({ path, span, severity, rule, message, detail }) => {
      const place = span && "start" in span ? `${path}:${span.start.line}` : path;
      return [tool, place, severity, rule, message, detail].filter(Boolean).join(" | ");
    }),
  );

const MAKE = `make[1]: Entering directory '/ci/sub'
gcc -Wall -c c.c
In file included from c.c:1:
h.h:1:12: warning: ‘z’ defined but not used [-Wunused-variable]
c.c: In function ‘k’:
c.c:6:22: error: conflicting types for ‘k’
    6 | int k(void) { puts("x.c:1: error: no"); }
      |                      ^~~~~~
h.h:2:5: note: previous declaration
h.h:1:12: warning: ‘z’ defined but not used [-Wunused-variable]
make[1]: *** [Makefile:2: all] Error 1
make[1]: Leaving directory '/ci/sub'
12:30:45: done
collect2: error: ld returned 1 exit status
`;

const ESLINT = [
  {
    filePath: "/ci/a.js",
    messages: [{ ruleId: "semi", severity: 1, message: "Missing", line: 2, column: 3 }],
  },
];

// oxfmt-ignore
const OUTPUTS: [string, string, ...string[]][] = [
  ["make", MAKE,
    "compiler | /ci/sub/h.h:1 | medium | -Wunused-variable | ‘z’ defined but not used",
    "compiler | /ci/sub/c.c:6 | high | conflicting types for ‘k’ | note: previous declaration (h.h:2)",
    "compiler | high | collect2: ld returned 1 exit status"],
  ["a build that fails without an error", "make: *** No rule to make target 'x'.  Stop.\n",
    "compiler | high | make: *** No rule to make target 'x'.  Stop."],
  ["ninja", "[1/2] Building C object a.o\nsrc/a b.c:3: fatal error: no.h: No such file\n",
    "compiler | src/a b.c:3 | high | no.h: No such file"],
  ["plain lines", "C:\\ci\\a.go:3:1: unused\nb.go:4: note: by itself\n",
    "compiler | C:\\ci\\a.go:3 | medium | unused", "compiler | b.go:4 | low | by itself"],
  ["shellcheck's gcc form", "s.sh:2:6: warning: One. [SC2154]\ns.sh:2:6: note: Two. [SC2086]\n",
    "shellcheck | s.sh:2 | medium | SC2154 | One.", "shellcheck | s.sh:2 | low | SC2086 | Two."],
  ["shellcheck's own form", '\nIn s.sh line 2:\necho $1\n     ^-- SC2086 (info): Quote.\n\nDid you mean:\necho "$1"\n',
    "shellcheck | s.sh:2 | low | SC2086 | Quote."],
  ["mypy", 'm.py:2: note: Revealed type is "int"\nm.py:4:1:4:5: error: No module  [import-not-found]\nm.py:4:1:4:5: note: See the docs\nFound 1 error in 1 file (checked 1 source file)\n',
    'mypy | m.py:2 | low | Revealed type is "int"', "mypy | m.py:4 | high | import-not-found | No module | note: See the docs"],
  ["tsc", "app/(x)/t.ts(2,7): error TS2322: Not assignable.\n  The types differ.\nerror TS6053: File 'no.ts' not found.\n",
    "tsc | app/(x)/t.ts:2 | high | TS2322 | Not assignable. | The types differ.", "tsc | high | TS6053 | File 'no.ts' not found."],
  ["tsc's pretty form", "t.ts:1:7 - error TS2322: Not assignable.\n\n1 const a: number = 'x';\n        ~\n\nFound 1 error in t.ts:1\n",
    "tsc | t.ts:1 | high | TS2322 | Not assignable."],
  ["ruff's concise form", "u.py:1:8: F401 [*] `os` unused\nu.py:3:9: E711 Compare\nn.ipynb:cell 1:1:8: F401 [*] `os` unused\n",
    "ruff | u.py:1 | medium | F401 | `os` unused", "ruff | u.py:3 | medium | E711 | Compare", "ruff | n.ipynb | medium | F401 | `os` unused"],
  ["ESLint's JSON", `${JSON.stringify(ESLINT, null, 1)}\n`, "ESLint | /ci/a.js:2 | medium | semi | Missing"],
];

for (const [name, text, ...expected] of OUTPUTS) {
  test(`${name} is read, also with CRLF, a byte-order mark, colours or as UTF-16`, () => {
    const coloured = text.replace(
      /^[^:\n]+/gm,
      "\x1b[01m\x1b[K$&\x1b[m\x1b]8;;https://example.com\x07\x1b]8;;\x1b\\",
    );
    const crlf = `\ufeff${text.replaceAll("\n", "\r\n")}`;
    for (const saved of [
      text,
      coloured,
      Buffer.from(crlf),
      Buffer.from(crlf, "utf16le"),
      text.trimEnd(),
    ])
      assert.equal(findingsOf(saved), expected);
  });
}

test("a quoted line that is not UTF-8 does not refuse a compiler's output", () => {
  assert.is(
    findingsOf(Buffer.from("a.c:1:1: error: stray\n    1 | caf\xe9\n", "latin1")).length,
    1,
  );
});

test("a clean run names its tool, and a build says which files it compiled", () => {
  const runs = (text, options = {}) =>
    reportOf(text, options).runs.map((it) => [it.tool, it.targets]);
  assert.equal(runs("Success: no issues found in 1 source file\n"), [["mypy", undefined]]);
  assert.equal(runs("cc -c a.c -o a.o\nshellcheck s.sh\n"), [
    ["compiler", ["a.c"]],
    ["shellcheck", undefined],
  ]);
  assert.equal(runs("make: Nothing to be done for 'all'.\n"), [["compiler", []]]);
  assert.equal(runs("", { format: "lines", producer: "tsc" }), [["tsc", undefined]]);
  assert.throws(() => readFile(""), /is empty/);
  assert.throws(() => readFile("sh: 1: mypy: not found\n"), /has no PATH:LINE: TEXT line/);
});

test("a file that is cut off is named as such", () => {
  const json = JSON.stringify(ESLINT, null, 1);
  for (let length = 5; length < json.length; length += 3)
    assert.throws(() => readFile(json.slice(0, length)), /is cut off/, json.slice(0, length));
  for (const end of [
    "a.c:4:",
    "a.c",
    "a.c:4:1: warn",
    "a.c:4:1: warning: unused [-Wun",
    "a.c:4:1: warning: unu",
  ])
    assert.throws(
      () => readFile(`a.c:3:1: warning: unused [-Wunused]\n${end}`),
      /cut off, in line 2/,
    );
  const { runs, warnings } = reportOf("a.c:3:1: warning: unused\nb.c: In func");
  assert.equal([runs[0].complete, warnings?.length], [false, 1]);
});

// oxfmt-ignore
const OTHERS = [
  ['[{"filename":"a.py","location":{"row":1},"message":"m"}]', "Ruff's JSON", "--output-format sarif"],
  ['{"filename":"a.py","location":{"row":1},"message":"m"}\n'.repeat(2), "Ruff's JSON", "--output-format sarif"],
  ["F401 [*] `os` unused\n --> u.py:1:8\n  |\n[*] 1 fixable with the `--fix` option.\n", "Ruff's full form", "--output-format sarif"],
  ['[{"file":"s.sh","line":2,"level":"info","code":2086,"message":"m"}]', "ShellCheck's JSON", "--format gcc"],
  ['{"comments":[{"file":"s.sh","level":"info"}]}', "ShellCheck's JSON", "--format gcc"],
  ['{"file":"m.py","line":2,"message":"m","hint":null,"severity":"note"}', "mypy's JSON", "without `--output json`"],
  ['[{"kind":"error","locations":[],"message":"m"}]', "gcc's JSON", "-fdiagnostics-format=sarif"],
  ['{"summary":{},"diagnostics":[]}', "Biome's JSON", "--reporter=rdjson"],
  ["\n/ci/b.js\n  1:11  error  Strings must  quotes\n", "ESLint's stylish form", "--format json"],
  ["<?xml version='1.0'?>\n<checkstyle version='4.3'>\n</checkstyle>\n", "Checkstyle XML", "shellcheck --format gcc"],
  ['<?xml version="1.0"?>\n<testsuites></testsuites>\n', "JUnit XML", "--output-format sarif"],
  ["u.py:\n  1:8 F401 [*] `os` unused\n\n[*] 1 fixable with the `--fix` option.\n", "Ruff's grouped form", "--output-format sarif"],
  ["u.py, line 1: unused\nFound 1 error in 1 file (checked 1 source file)\n", "says 'Found 1 error", "SARIF"],
  ['[{"some":"thing"}]', "of no format", "--format"],
];

test("another well-known format is named, with the way to get one that is read", () => {
  for (const [text, name, way] of OTHERS)
    assert.throws(
      () => readFile(text),
      (error) => error.message.includes(name) && error.hint.includes(way),
      name,
    );
});

test("SARIF's scores, overrides, braces, links and notifications are read", () => {
  const scored = (id, score) => ({ id, properties: { "security-severity": score } });
  const rules = [scored("worst", "9.8"), scored("mild", 2), { id: "raised" }];
  const { locations } = sarifResult("rule", 7);
  const linked = {
    message: { text: "{{a}} from [here](1), f[0](2)" },
    relatedLocations: [{ id: 1, ...locations[0] }],
  };
  const invocation = {
    ruleConfigurationOverrides: [{ descriptor: { index: 2 }, configuration: { level: "error" } }],
    toolConfigurationNotifications: [
      { level: "error", message: { text: "Parsing error" }, locations },
      { level: "error", message: { text: "Nowhere" } },
    ],
  };
  const results = [
    sarifResult("worst", 1),
    sarifResult("mild", 2),
    sarifResult("mild", 3, { level: "error" }),
    sarifResult("raised", 4, linked),
  ];
  assert.equal(
    findingsOf(
      sarif(results, { tool: { driver: { name: "lint", rules } }, invocations: [invocation] }),
    ),
    [
      "lint | a.ts:1 | critical | worst | Breaks worst",
      "lint | a.ts:2 | low | mild | Breaks mild",
      "lint | a.ts:3 | high | mild | Breaks mild",
      "lint | a.ts:4 | high | raised | {a} from here (a.ts:7), f[0](2)",
      "lint | a.ts:7 | high | Parsing error",
    ],
  );
});

test("an rdjson diagnostic needs no message, and ruff's lines in a notebook are not the file's", () => {
  const range = { start: { line: 1, column: 1 } };
  const diagnostics = [
    { location: { path: "n.ipynb", range }, suggestions: [{ range, text: "x" }] },
  ];
  const report = { source: { name: "ruff" }, diagnostics };
  assert.equal(findingsOf(report), ["ruff | n.ipynb | note | On line 1 of a cell."]);
  assert.equal(reportOf(report).runs[0].findings[0].fixes, []);
});

test.run();
