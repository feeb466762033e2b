import fc from "fast-check";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { addNotes, applySuggestions, decideNotes } from "../../../lib/index.ts";
import { bring, notesOf, refusal } from "../../support/files.ts";
import { FUZZ } from "../../support/fuzz.ts";
import { PROJECT } from "../../support/needs.ts";
import { topicRepo } from "../../support/sandbox.ts";

const applyAll = (repo) => applySuggestions([], { ...repo.options, all: true });

// Each holds a file, what the tool's own fixing made of it, and the tool's report before each round.
const RECORDED = join(PROJECT, "test/fixtures/analyzers");

for (const name of readdirSync(RECORDED)) {
  test(`importing and applying in turn write what the tool does: ${name}`, async () => {
    const [{ path, source, fixed }, ...reports] = readFileSync(join(RECORDED, name), "utf8")
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
    const repo = topicRepo().write(path, source).commit();
    for (const report of reports) {
      await bring(repo, report, typeof report === "string" ? { format: "lines" } : {});
      await applyAll(repo);
    }
    assert.is(repo.read(path), fixed);
  });
}

/** A linter that wants double quotes, as ruff's Q000 does. */
function lint(repo) {
  const diagnostics = repo
    .read("q.py")
    .split("\n")
    .flatMap((text, at) =>
      [...text.matchAll(/'(\w)'/g)].map(({ index, 1: letter }) => {
        const range = {
          start: { line: at + 1, column: index + 1 },
          end: { line: at + 1, column: index + 4 },
        };
        return {
          message: "Quotes",
          location: { path: "q.py", range },
          suggestions: [{ range, text: `"${letter}"` }],
        };
      }),
    );
  return { source: { name: "ruff" }, diagnostics };
}

test("of two findings on a line, the one that is left stays open, and a dismissal stays with its own", async () => {
  const repo = topicRepo().write("q.py", "print('a', 'b', 'c')\n").commit();
  await bring(repo, lint(repo));
  const [a, b] = await notesOf(repo);
  await decideNotes("dismiss", [b.id], repo.options);
  await applySuggestions([a.id], repo.options);
  await bring(repo, lint(repo));
  assert.equal(
    (await notesOf(repo)).map((it) => it.status),
    ["resolved", "dismissed", "open"],
  );
  await applyAll(repo);
  assert.is(repo.read("q.py"), `print("a", 'b', "c")\n`);
});

test("named fixes share a line, and follow an edit of it once they are imported again", async () => {
  const repo = topicRepo().write("q.py", "print('a', 'b')\n").commit();
  await bring(repo, lint(repo));
  await bring(repo, lint(repo.write("q.py", "print('a', 'b', 1)\n")));
  await applySuggestions(
    (await notesOf(repo)).map(({ id }) => id),
    repo.options,
  );
  assert.is(repo.read("q.py"), 'print("a", "b", 1)\n');
});

test("an old report offers no fix for text that has changed", async () => {
  const repo = topicRepo().write("q.py", "x = 'a'\n").commit();
  const report = lint(repo);
  await bring(repo, report);
  await bring(repo.write("q.py", "xyz = 'a'\n"), report);
  assert.equal([(await applyAll(repo)).notes, repo.read("q.py")], [[], "xyz = 'a'\n"]);
});

test("apply --all takes what is open and fits, and names the rest", async () => {
  const repo = topicRepo();
  const suggest = (start, end = start) => ({
    path: "a.ts",
    start,
    end,
    body: "Hm",
    suggestion: `line${start}`,
  });
  const { notes } = await addNotes(
    [suggest(1, 2), suggest(2), suggest(10), suggest(20), suggest(30)],
    repo.options,
  );
  const ids = notes.map(({ id }) => id);
  await decideNotes("dismiss", [ids[2]], repo.options);
  repo.edit("a.ts", (text) => text.replace(", 20)", ", 0)"));
  const { notes: applied, skipped = [] } = await applyAll(repo);
  assert.equal(
    [applied, skipped].map((some) => some.map(({ id }) => ids.indexOf(id))),
    [
      [0, 4],
      [3, 1],
    ],
  );
  assert.equal(repo.read("a.ts").match(/^line\d+/gm), ["line1", "line30"]);
  assert.match(await refusal(applySuggestions(ids, { ...repo.options, all: true })), "usage");
});

test("after any import, the open findings are those reported, less those that a person dismissed", async () => {
  const pick = fc.nat(50);
  const step = fc.tuple(
    fc.constantFrom(
      "insert",
      "delete",
      "edit",
      "apply",
      "apply all",
      "revert",
      "resolve",
      "dismiss",
    ),
    pick,
  );
  const start = "print('a', 'b')\nx = 'a'\nx = 'a'\nrun()\ny = ['c', 'c']\n";
  const property = fc.asyncProperty(
    fc.array(step, { minLength: 6, maxLength: 6 }),
    async (steps) => {
      const repo = topicRepo().write("q.py", start).commit();
      const texts = [start];
      const dismissed = new Set<string>();
      await bring(repo, lint(repo));
      for (const [kind, number] of steps) {
        const lines = repo.read("q.py").split("\n").slice(0, -1);
        const at = number % (lines.length || 1);
        const write = (all) => repo.write("q.py", `${all.join("\n")}\n`);
        const open = (await notesOf(repo)).filter((it) => it.status === "open");
        const chosen = open[number % open.length]?.id;
        if (kind === "insert") write(lines.toSpliced(at, 0, number % 2 ? "x = 'a'" : "pass"));
        else if (kind === "delete") write(lines.toSpliced(at, 1));
        else if (kind === "edit") write(lines.toSpliced(at, 1, `if z: ${lines[at]}`));
        else if (kind === "revert") repo.write("q.py", texts[number % texts.length]);
        else if (kind === "apply all") await applyAll(repo);
        else if (chosen && kind === "apply") await applySuggestions([chosen], repo.options);
        else if (chosen)
          await decideNotes(kind === "dismiss" ? kind : "resolve", [chosen], repo.options);
        if (chosen && kind === "dismiss") dismissed.add(chosen);
        texts.push(repo.read("q.py"));

        const report = lint(repo);
        await bring(repo, report);
        const notes = await notesOf(repo);
        const reported = report.diagnostics.map(({ location }) => location.range.start.line);
        const linesOf = (status) =>
          notes.flatMap((it) => (it.status === status ? [it.anchor?.current?.start] : []));
        for (const line of linesOf("open"))
          assert.ok(
            reported.includes(line) && reported.splice(reported.indexOf(line), 1),
            `line ${line} is open, and not reported`,
          );
        const excused = linesOf("dismissed");
        for (const line of reported)
          assert.ok(
            excused.includes(line) && excused.splice(excused.indexOf(line), 1),
            `line ${line} is reported, and not open`,
          );
        assert.is(linesOf("dismissed").length, dismissed.size);
      }
      await applyAll(repo);
      assert.is(repo.read("q.py").replaceAll('"', "'"), texts.at(-1)?.replaceAll('"', "'"));
    },
  );
  await fc.assert(property, {
    ...FUZZ,
    numRuns: Math.ceil(FUZZ.numRuns / 200),
    endOnFailure: true,
  });
});

test.run();
