import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { addNotes } from "../../lib/actions/add.ts";
import { exportReview } from "../../lib/actions/export.ts";
import { splitLines } from "../../lib/core/changeset/content.ts";
import { readDiscussion } from "../../lib/formats/appraise/discussion.ts";
import { readComments } from "../../lib/formats/appraise/notes.ts";
import { EXPORT_FORMATS } from "../../lib/formats/names.ts";
import { readFile } from "../../lib/formats/import.ts";
import { parsePatch } from "../../lib/formats/patch/parse.ts";
import { writePatch } from "../../lib/formats/patch/write.ts";
import { damagedJson, damagedText, FUZZ, resultOrNamedError } from "../support/fuzz.ts";
import { emptyRepo } from "../support/sandbox.ts";
import { bring, exported, leanreview, sarif, sarifResult, vette } from "../support/files.ts";

const range = { start: { line: 1, column: 1 }, end: { line: 1, column: 2 } };
const replacements = [
  { deletedRegion: { charOffset: 1, charLength: 2 }, insertedContent: { text: "x" } },
];
const samples = [
  leanreview([
    {
      id: "c",
      path: "greet.js",
      side: "LEFT",
      start_line: 2,
      body: "é",
      at: "2026-01-01T00:00:00Z",
      replies: [{ body: "r" }],
    },
  ]),
  [vette({ file: "a.ts", line: 1 })],
  sarif([
    sarifResult("rule", 1, {
      fixes: [{ artifactChanges: [{ artifactLocation: { uri: "a.ts" }, replacements }] }],
    }),
  ]),
  {
    source: { name: "lint" },
    diagnostics: [{ message: "m", location: { path: "a.ts", range }, suggestions: [{ range }] }],
  },
];
let repo;

test.before(async () => {
  repo = emptyRepo().commit().write("a.ts", "one\ntwo\n");
  await addNotes([{ path: "a.ts", start: 1, body: "Hm" }], repo.options);
  samples.push(await exported(repo, "mire"), await exported(repo, "review"));
});

test("a file reads the same however it was saved", () => {
  const read = (content) =>
    JSON.stringify(readFile(content), (_, it) => (it instanceof Map ? [...it] : it));
  const lines = `${JSON.stringify(samples[3].diagnostics[0])}\n`.repeat(2);
  for (const text of [...samples.map((it) => `${JSON.stringify(it, null, 2)}\n`), lines]) {
    const crlf = text.replaceAll("\n", "\r\n");
    const utf16 = Buffer.from(`\ufeff${crlf}`, "utf16le");
    const saved = [`\ufeff${text}`, crlf, `Here it is:\n\`\`\`json\n${text}\`\`\`\nDone.`].map(
      (it) => Buffer.from(it),
    );
    for (const bytes of [...saved, utf16, Buffer.from(utf16).swap16()])
      assert.is(read(bytes), read(text));
  }
  assert.throws(() => readFile("```\n[]\n```\n```\n[]\n```"), /several Markdown code blocks/);
  assert.throws(() => readFile(`${lines}{oops}`), /line 3 of the file/);
  assert.throws(() => readFile("[".repeat(100)), /64 levels/);
});

test("any damaged file gives a result or a named error", () => {
  const texts = samples.map((it) => JSON.stringify(it));
  const damaged = fc.oneof(
    damagedJson(samples).map((it) => JSON.stringify(it)),
    damagedText(texts, [
      "\\n",
      "\n",
      "@@ ",
      "```",
      "{",
      "]",
      "%",
      "\\u0000",
      "\\ud800",
      "-1",
      "99999999999",
    ]),
  );
  fc.assert(
    fc.property(damaged, (text) => void resultOrNamedError(() => readFile(text))),
    FUZZ,
  );
});

test("a damaged file that is read can be imported, imported again to no effect, and exported", async () => {
  const readable = damagedJson(samples).filter((it) =>
    resultOrNamedError(() => readFile(JSON.stringify(it))),
  );
  const imports = async (file, format) => {
    try {
      const { review } = await bring(repo, file);
      assert.equal((await bring(repo, file)).review, review);
      await exportReview(format, { ...repo.options, review: review.id });
    } catch (error) {
      resultOrNamedError(() => {
        throw error;
      });
    }
  };
  await fc.assert(fc.asyncProperty(readable, fc.constantFrom(...EXPORT_FORMATS), imports), {
    ...FUZZ,
    numRuns: Math.ceil(FUZZ.numRuns / 50),
    endOnFailure: true,
  });
});

test("no comment of git-appraise's is lost, however they name each other", () => {
  const link = fc.constantFrom(undefined, "x", "y", 0, 1, 2);
  const links = fc.array(
    fc.record({ parent: link, original: link, resolved: fc.option(fc.boolean()) }),
    { maxLength: 6 },
  );
  const keepsAll = (list) => {
    const comments = [];
    for (const [at, { parent, original, resolved }] of list.entries()) {
      const id = (it) => (typeof it === "number" ? comments[it]?.id : it);
      comments.push(
        ...readComments(
          JSON.stringify({
            parent: id(parent),
            original: id(original),
            resolved,
            description: `${at}`,
          }),
        ).items,
      );
    }
    const said = readDiscussion(comments)
      .threads.flatMap((it) => [it, ...it.replies])
      .flatMap((it) => it.wordings ?? []);
    assert.equal(
      said.map(({ body }) => Number(body)).sort((a, b) => a - b),
      [...list.keys()],
    );
  };
  fc.assert(fc.property(links, keepsAll), FUZZ);
  const line = {
    timestamp: "1",
    location: { path: "a", range: { startLine: 1 } },
    description: "d",
  };
  fc.assert(
    fc.property(
      damagedJson([line]),
      (it) => void readDiscussion(readComments(JSON.stringify(it)).items),
    ),
    FUZZ,
  );
});

test("what git diff writes is read to the lines of both files, and written so that git applies it", () => {
  const line = fc.constantFrom(
    "",
    "a",
    "b",
    "-- ",
    "++ b/x",
    "-- a/x",
    "@@ -1 +1 @@",
    "diff --git a/x b/x",
    "\\ No",
    "é\r",
    " ",
    "\t",
  );
  const text = fc
    .tuple(fc.array(line, { maxLength: 12 }), fc.constantFrom("", "\n"))
    .map(([lines, end]) => lines.join("\n") + end);
  const pairs = fc.sample(fc.tuple(fc.option(text), fc.option(text)), {
    seed: FUZZ.seed,
    numRuns: 200,
  });
  const name = (at) => `${["plain", "with space", 'q"uote', "é", "t\tab"][at % 5]}${at}`;
  const tree = emptyRepo();
  const lay = (side) => {
    tree.sh("git rm -rqf --ignore-unmatch .");
    pairs.forEach((pair, at) => pair[side] === null || tree.write(name(at), pair[side]));
    tree.commit();
  };
  lay(0);
  lay(1);
  const { files, warnings } = parsePatch(tree.sh("git diff --no-renames HEAD~"));
  assert.equal([warnings, files.length], [[], pairs.filter(([a, b]) => a !== b).length]);
  for (const { path, hunks } of files) {
    const [old, now] = pairs[Number(/\d+$/.exec(path)[0])].map((it) => (it ?? "").split("\n"));
    for (const it of hunks.flatMap(({ lines }) => lines))
      assert.is(it.text, it.new === null ? old[it.old - 1] : now[it.new - 1]);
  }
  assert.equal(parsePatch(writePatch(files)).files, files);
  tree.sh("git switch -q --detach HEAD~; git apply --index --whitespace=nowarn", writePatch(files));
  assert.equal(splitLines(tree.sh("git diff --cached --name-only main")), []);
});

test("prose that starts with a bracket may come before the fence, but a fence in broken JSON is not read", () => {
  const json = JSON.stringify([vette()]);
  for (const prose of ["[Review](https://example.com) follows.", "[1] Findings", "{draft}"])
    for (const format of [undefined, "vette"] as const) {
      const file = readFile(`${prose}\n\n\`\`\`json\n${json}\n\`\`\`\n`, { format });
      assert.is(file.incoming.threads.length, 1);
    }
  assert.throws(() => readFile('[{"what": "Use\n```\n[]\n```\n"}]'), /not valid JSON/);
});

test.run();
