import { addNotes } from "../../../lib/index.ts";
import type { Files } from "../../support/reanchor.ts";
import { emptyRepo, source } from "../../support/sandbox.ts";

interface Scale {
  before: Files;
  after: Files;
  /** The files of the base before and after the rebase. */
  base?: [Files, Files];
  notes: { path: string; start: number; expect: number | null }[];
}

const times = <Item>(count: number, make: (at: number) => Item) =>
  Array.from({ length: count }, (_, at) => make(at));
const filesOf = (count, make) => Object.fromEntries(times(count, make) as [string, string][]);

/** Two lines come in at the top, line 100 is edited, and line 150 goes. */
function rebase(): Scale {
  const reworked = (text) =>
    `// one\n// two\n${text.replace(/(100)\);/, "$1, true);").replace(/.*150\);\n/, "")}`;
  const upstream = (change) =>
    filesOf(5000, (at) => [`base/${at % 100}/${at}.ts`, change(source(60, 100 + at), at)]);
  return {
    before: filesOf(50, (at) => [`lib/${at}.ts`, source(200, at)]),
    after: filesOf(50, (at) => [`lib/${at}.ts`, reworked(source(200, at))]),
    base: [
      upstream((text) => text),
      upstream((text, at) => text.replace(/.*030\);\n/, `$&release(handle${at});\n`)),
    ],
    notes: times(1000, (at) => {
      const start = 10 * (1 + Math.floor(at / 50));
      return {
        path: `lib/${at % 50}.ts`,
        start,
        expect: start === 150 ? null : start + (start < 150 ? 2 : 1),
      };
    }),
  };
}

/** Every thousandth line is edited, and has a new one put above it. */
function nearIdentical(): Scale {
  const row = (at) => `  { id: ${at}, enabled: true, weight: 1 },\n`;
  const edited = (at) =>
    at % 1000 === 0 ? `  // group\n${row(at).replace("true", "false")}` : row(at);
  return {
    before: { "table.ts": times(100_000, row).join("") },
    after: { "table.ts": times(100_000, edited).join("") },
    notes: times(1000, (at) => ({
      path: "table.ts",
      start: 100 * at + 1,
      expect: 100 * at + 2 + Math.floor(at / 10),
    })),
  };
}

/** Every file gains a line at its top, in its middle and at its end. */
function shifted(): Scale {
  const spaced = (text) => `// head\n${text.replace(/.*100\);\n/, "$&// middle\n")}// end\n`;
  return {
    before: filesOf(200, (at) => [`lib/${at}.ts`, source(200, at)]),
    after: filesOf(200, (at) => [`lib/${at}.ts`, spaced(source(200, at))]),
    notes: times(1000, (at) => {
      const start = 10 + 40 * Math.floor(at / 200);
      return { path: `lib/${at % 200}.ts`, start, expect: start + (start > 100 ? 2 : 1) };
    }),
  };
}

/** Two lines in three get another argument. */
function rewritten(): Scale {
  const edited = (line, at) => (at % 3 ? line.replace(");", ", options);") : line);
  return {
    before: { "big.ts": source(3000) },
    after: { "big.ts": source(3000).split("\n").map(edited).join("\n") },
    notes: times(100, (at) => ({ path: "big.ts", start: 29 * at + 1, expect: 29 * at + 1 })),
  };
}

function singleLine(): Scale {
  const line = source(50_000)
    .replaceAll("\n", "")
    .slice(0, 2 ** 21);
  return {
    before: { "bundle.js": `${line}\n` },
    after: { "bundle.js": `// licence\n${line.replace("25000", "-1")}\n` },
    notes: [{ path: "bundle.js", start: 1, expect: 2 }],
  };
}

export const SCALES = {
  "1,000 notes, a rebase that brings 5,000 changed files": rebase,
  "1,000 notes, 100,000 near-identical lines": nearIdentical,
  "1,000 notes, 200 files in which lines only shifted": shifted,
  "100 notes, 2,000 of 3,000 lines edited": rewritten,
  "a note on a 2 MB line": singleLine,
};

/** A repository with the notes written, and a function that rewrites its branch. */
export async function stage({ before, after, base = [{}, {}], notes }: Scale) {
  const repo = emptyRepo();
  const commit = (branch, from, files: Files) =>
    `commit refs/heads/${branch}\ncommitter Author <author@example.com> 0 +0000\ndata 0\n${from ? `from ${from}\n` : ""}${Object.entries(
      files,
    )
      .map(([path, text]) => `M 100644 inline ${path}\ndata ${text.length}\n${text}\n`)
      .join("")}\n`;
  // Files as new as the index would be hashed again by every `git status`.
  const load = (from, upstream, files) =>
    repo.sh(
      "git fast-import --quiet --force; git checkout -qf topic; sleep 1; git update-index -q --refresh",
      commit("main", from, upstream) + commit("topic", "refs/heads/main", files),
    );
  load(null, base[0], before);
  await addNotes(
    notes.map(({ path, start }) => ({ path, start, body: "Why?" })),
    repo.options,
  );
  return { repo, rewrite: () => load("refs/heads/main^0", base[1], after) };
}
