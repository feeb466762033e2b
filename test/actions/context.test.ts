import { test } from "uvu";
import * as assert from "uvu/assert";
import fc from "fast-check";
import { readCode, readManifest, readThreads } from "../../lib/actions/context.ts";
import { jsonLine } from "../../lib/formats/text/json-line.ts";
import { addNotes, decideNotes } from "../../lib/index.ts";
import { source, topicRepo } from "../support/sandbox.ts";

/** Two hunks in `base.txt`, a new `a.ts`, and a file whose characters take several bytes each. */
function changedRepo() {
  return topicRepo()
    .edit("base.txt", (text) => text.replace("1001)", "0)").replace("1020)", "0)"))
    .write("docs/設計.md", '設計 🎉 \u202e\u0085 "quoted"\n'.repeat(30))
    .commit();
}

const context = (repo, args) => {
  const { status, stdout } = repo.run(`git review context ${args}`);
  return { status, bytes: Buffer.byteLength(stdout), ...JSON.parse(stdout) };
};

async function pages(read, options) {
  const all = [];
  for (let offset = 0; offset !== undefined; offset = all.at(-1).next) {
    all.push(await read({ ...options, offset }));
    assert.ok(Buffer.byteLength(jsonLine(all.at(-1))) <= options.maxBytes);
  }
  return all;
}

test("the manifest gives guards that the first write accepts, writes nothing and holds no code", () => {
  const repo = changedRepo();
  const before = repo.refs();
  const printed = repo.sh("git review context");
  const { review, files, notes } = JSON.parse(printed);
  assert.is(repo.refs(), before);
  assert.equal(
    [
      review.revision,
      notes,
      files.map(({ path, status, hunks }) => [path, status, hunks.map((it) => it.lines)]),
    ],
    [
      0,
      [],
      [
        ["a.ts", "added", ["1-40"]],
        ["base.txt", "modified", ["1-4", "17-20"]],
        ["docs/設計.md", "added", ["1-30"]],
      ],
    ],
  );
  const { revision, fingerprint } = review;
  repo.json("add --batch -", {
    revision,
    fingerprint,
    notes: [{ path: "a.ts", start: 20, body: "x".repeat(9000) }],
  });
  const after = repo.sh("git review context");
  assert.is(JSON.parse(after).notes[0].anchor.current.start, 20);
  assert.is(repo.notes()[0].anchor.origin.hunkFingerprint, files[0].hunks[0].fingerprint);
  assert.not.match(after, /const |\n.|x{200}/);
});

test("after a close, the guards are those of the review to come", () => {
  const repo = topicRepo();
  repo.add("");
  repo.sh("git review close");
  repo.add(`--revision ${context(repo, "").review.revision}`);
  assert.is(repo.notes().length, 1);
});

test("code has the numbers of both sides", () => {
  const repo = topicRepo().write(
    "base.txt",
    source(20, 1).split("\n").slice(0, 9).join("\n") + "\nlast",
  );
  repo.sh("git mv a.ts b.ts; mkdir sub");
  const [{ hunks }] = context(repo.at("sub"), "--file ../base.txt --max-bytes 5000").files;
  const lines = hunks[0].text.split("\n").map((line) => line.slice(0, 12));
  assert.equal(
    [...lines.slice(2, 5), ...lines.slice(-2)],
    [" 9  9  const", "10    -const", "11    -const", "   10 +last", "\\ No newline"],
  );
  assert.equal(
    context(repo, `--hunk ${hunks[0].fingerprint.slice(0, 10)} --max-bytes 5000`).files[0].hunks,
    hunks,
  );
});

test("renames, modes, deletions and binary files are named as such", async () => {
  const repo = topicRepo().write("logo.png", "\0\x01").write("run", "true\n", 0o755);
  repo.sh("git mv base.txt moved.txt");
  const { files } = await readCode({
    ...repo.options,
    maxBytes: 9000,
    paths: ["logo.png", "base.txt", "run"],
  });
  assert.equal(
    files.map(({ hunks, ...heading }) => [heading, hunks.length]),
    [
      [{ path: "logo.png", status: "added", binary: true }, 0],
      [{ path: "moved.txt", status: "renamed", oldPath: "base.txt" }, 0],
      [{ path: "run", status: "added", mode: "100755" }, 1],
    ],
  );
});

test("what does not fit is refused with its exact size, and with smaller parts that then fit", () => {
  const repo = changedRepo();
  const { status, bytes, error } = context(repo, "--patch --max-bytes 600");
  assert.equal([status, error.code, bytes <= 600], [3, "context_too_large", true]);
  assert.is(error.message, `this code needs ${error.needed} bytes`);
  assert.is(context(repo, `--patch --max-bytes ${error.needed}`).bytes, error.needed);
  assert.is(context(repo, `--patch --max-bytes ${error.needed - 1}`).status, 3);
  const { files } = context(repo, "");
  assert.equal(
    error.parts,
    files.map(({ path, bytes }) => ({ file: path, bytes })),
  );
  assert.is(context(repo, `--file docs --max-bytes ${files[2].bytes}`).bytes, files[2].bytes);
  const [part] = context(repo, "--file base.txt --max-bytes 600").error.parts;
  assert.is(context(repo, `--hunk ${part.hunk} --max-bytes ${part.bytes}`).bytes, part.bytes);
  const tight = context(repo, "--patch --max-bytes 220");
  assert.equal([tight.bytes <= 220, tight.error.parts.length + tight.error.omitted], [true, 3]);
});

test("pages of any size keep to it, and add up to the whole", async () => {
  const repo = changedRepo();
  const lines = (answers) =>
    answers.flatMap(({ files }) =>
      files.flatMap(({ path, hunks }) =>
        hunks.flatMap(({ text }) => text.split("\n").map((line) => path + line)),
      ),
    );
  const whole = lines([await readCode({ ...repo.options, maxBytes: 99_000 })]);
  assert.is(whole.length, 80);
  const property = fc.asyncProperty(fc.integer({ min: 500, max: 5000 }), async (maxBytes) =>
    assert.equal(lines(await pages(readCode, { ...repo.options, maxBytes })), whole),
  );
  await fc.assert(property, { seed: 2026, numRuns: 5 });
});

test("a line too long for any page says how to get past it", () => {
  const repo = topicRepo().write("a.ts", `${"x".repeat(9000)}\nshort\n`);
  const { error } = context(repo, "--patch --max-bytes 1000 --offset 0");
  assert.equal(
    [error.needed > 9000, error.hint],
    [true, "raise --max-bytes, or skip it with --offset 1"],
  );
  assert.is(
    context(repo, "--patch --max-bytes 1000 --offset 1").files[0].hunks[0].text,
    "  2 +short",
  );
});

test("the manifest of 1,000 files takes under 170 bytes for each, and can be paged or narrowed", async () => {
  const repo = topicRepo();
  for (let at = 1; at < 1000; at++) repo.write(`lib/${at % 10}/file-${at}.ts`, source(30, at));
  repo.commit().add("");
  const { files, bytes } = context(repo, "");
  assert.equal([files.length, bytes < 170_000], [1000, true]);
  const paged = await pages(readManifest, { ...repo.options, maxBytes: 60_000 });
  assert.equal(
    paged.flatMap((page) => page.files),
    files,
  );
  assert.is(paged.flatMap((page) => page.notes).length, 1);
  assert.is(context(repo, "lib/3").files.length, 100);
});

test("threads come with today's code, or with the code that they were written on", async () => {
  const repo = topicRepo();
  await addNotes(
    [20, 30].map((start) => ({ path: "a.ts", start, body: "Why?" })),
    repo.options,
  );
  repo.edit("a.ts", (text) => text.replace(/.*, 30\);\n/, "")).prepend("a.ts", 3);
  const [moved, gone] = context(repo, "--open --max-bytes 9000").notes.map(({ anchor }) => anchor);
  assert.match(moved.code, /^22  const .*\n23 >const basalt20 .*\n24  /m);
  assert.equal([moved.originalCode, gone.state, gone.code], [null, "stale", null]);
  assert.match(gone.originalCode, /^30 >const .*, 30\);$/m);
});

test("settling the threads of one page makes the next skip none", async () => {
  const repo = topicRepo();
  const bodies = Array.from({ length: 9 }, (_, at) => `Note ${at}`);
  await addNotes(
    bodies.map((body) => ({ body })),
    repo.options,
  );
  const read = await pages(
    async (options) => {
      const page = await readThreads(options);
      await decideNotes(
        "resolve",
        page.notes.map(({ id }) => id),
        repo.options,
      );
      return page;
    },
    { ...repo.options, maxBytes: 1200 },
  );
  assert.ok(read.length > 2);
  assert.equal(
    read.flatMap(({ notes }) => notes.map(({ body }) => body)),
    bodies,
  );
  const { id } = read[0].notes[0];
  assert.is(context(repo, `--note ${id} --max-bytes 2000`).notes[0].decisions[0].type, "resolve");
});

test("bad requests are refused in JSON, though that was not asked for", () => {
  const repo = topicRepo();
  const cases = {
    "--patch": "2 usage",
    "--open": "2 usage",
    "--patch --max-bytes lots": "2 usage",
    "--patch --file a.ts --max-bytes 9000": "2 usage",
    "--patch --max-bytes 134217729": "3 limit_exceeded",
    "--max-bytes 100": "3 context_too_large",
    "--file base.txt --max-bytes 9000": "3 location_not_found",
    "--file ../x --max-bytes 9000": "3 invalid_input",
    "--hunk nope --max-bytes 9000": "3 location_not_found",
    "--note abc --max-bytes 9000": "3 review_not_found",
  };
  for (const [args, expected] of Object.entries(cases)) {
    const { status, error } = context(repo, args);
    assert.is(`${status} ${error?.code}`, expected, args);
  }
});

test("a refusal keeps to any budget that has room for its code and the size needed", async () => {
  const { options } = changedRepo();
  for (const offset of [undefined, 0])
    for (const maxBytes of [68, 80, 100, 130, 165]) {
      const error = await readCode({ ...options, maxBytes, offset }).catch((it) => it);
      const printed = `${JSON.stringify({ error })}\n`;
      assert.ok(printed.length <= maxBytes, printed);
      assert.match(printed, new RegExp(`context_too_large.*needs ${error.needed} bytes`));
    }
});

test.run();
