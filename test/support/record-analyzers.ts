// Runs the real analyzers, fails unless importing and applying in turn reach what each writes itself, and saves
// their reports as fixtures. It needs ruff, biome, eslint and a gcc of version 13 or later ($CC) on PATH.
import assert from "node:assert";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { applySuggestions } from "../../lib/index.ts";
import { bring } from "./files.ts";
import { PROJECT } from "./needs.ts";
import { topicRepo } from "./sandbox.ts";

const PYTHON = `\ufeffx = 'é🙂'; print('a', 'b', f"c")\r
import os, sys\r
def f():\r
\timport re\r
\timport json\r
y = '漢' `;

const SCRIPT = `\ufeffconst s = "é🙂"; let a = 1; export { a, s };
if (s) {
\tlet b = "é🙂" + a; console.log("漢", b == 1)
}`;

const C = `struct s { int color; };
int f(struct s *p) {
\treturn p->colour + /* é🙂漢 */\tp->colour;
}
int g(void) { return 1 }
`;

const RUFF = "ruff check --no-cache --isolated --select F,Q,W29";
const ESLINT = `eslint --no-config-lookup --rule '{"prefer-const":2,"semi":2,"eol-last":2,"eqeqeq":1,"quotes":[2,"single"]}'`;
const GCC = `${process.env.CC ?? "gcc"} -fsyntax-only`;
const GCC_FIX = `${GCC} -fdiagnostics-generate-patch a.c 2>&1 | sed -n '/^---/,$p' | patch -s a.c`;

const CASES = [
  ["ruff-sarif", "a.py", PYTHON, `${RUFF} --output-format sarif`, `${RUFF} --fix --unsafe-fixes`],
  ["ruff-rdjson", "a.py", PYTHON, `${RUFF} --output-format rdjson`, `${RUFF} --fix --unsafe-fixes`],
  [
    "biome",
    "a.js",
    SCRIPT,
    "biome lint --reporter=rdjson a.js",
    "biome lint --write --unsafe a.js",
  ],
  [
    "eslint",
    "a.js",
    SCRIPT.replaceAll("\n", "\r\n").concat("\r\n"),
    `${ESLINT} -f json a.js`,
    `${ESLINT} --fix a.js`,
  ],
  ["gcc-sarif", "a.c", C, `${GCC} -fdiagnostics-format=sarif-stderr a.c 2>&1`, GCC_FIX],
  ["gcc-lines", "a.c", C, `${GCC} -fdiagnostics-parseable-fixits a.c 2>&1`, GCC_FIX],
];

/** What no reader looks at, and would only make the fixtures long or tie them to a machine. */
const UNREAD = new Set([
  "rules",
  "arguments",
  "usedDeprecatedRules",
  "logicalLocations",
  "contextRegion",
  "startTimeUtc",
  "endTimeUtc",
  "fullName",
]);

const folder = join(PROJECT, "test/fixtures/analyzers");
mkdirSync(folder, { recursive: true });
for (const [name, path, source, report, fix] of CASES) {
  const repo = topicRepo().write(path, source).commit();
  repo.run(fix);
  const fixed = repo.read(path);
  repo.write(path, source);
  const reports: unknown[] = [];
  for (let applied = 1; applied > 0;) {
    const text = repo.run(report).stdout.replaceAll(repo.cwd, "/project");
    const isJson = /^[[{]/.test(text);
    reports.push(isJson ? JSON.parse(text, (key, it) => (UNREAD.has(key) ? undefined : it)) : text);
    await bring(repo, text, isJson ? {} : { format: "lines" });
    applied = (await applySuggestions([], { ...repo.options, all: true })).notes.length;
  }
  assert.notEqual(fixed, source, `${name} fixed nothing`);
  assert.equal(repo.read(path), fixed, name);
  const lines = [{ path, source, fixed }, ...reports].map((it) => `${JSON.stringify(it)}\n`);
  writeFileSync(join(folder, `${name}.jsonl`), lines.join(""));
  console.log(`${name}: the same bytes after ${reports.length - 1} rounds`);
}
