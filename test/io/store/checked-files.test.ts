import { test } from "uvu";
import * as assert from "uvu/assert";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { addNotes, deleteReview } from "../../../lib/index.ts";
import { withRepository } from "../../../lib/io/git/repository.ts";
import { readSummaries, saveSummaries } from "../../../lib/io/local/summary-cache.ts";
import { readStoredReview } from "../../../lib/io/store/read.ts";
import { STAMP, writeEvents } from "../../support/forge-tip.ts";
import { topicRepo } from "../../support/sandbox.ts";

const FOLDER = ".git/review-checked";
const notes = (count) =>
  Array.from({ length: count }, (_, at) => ({
    path: "a.ts",
    start: 1 + (at % 40),
    body: at === 7 ? "long ".repeat(3000) : `Größe ${at} \u2028 "\\`,
  }));

async function largeReview() {
  const repo = topicRepo();
  const { id } = (await addNotes(notes(300), repo.options)).review;
  const inRepo = (use) => withRepository(repo.options, use);
  const read = async () => {
    const { entries, files, ...rest } = await inRepo((it) => readStoredReview(it, id));
    const byId = Object.fromEntries(entries.map((it) => [it.id, JSON.stringify(it)]));
    return { ...rest, count: entries.length, byId, files: Object.fromEntries(files) };
  };
  const recorded = () => inRepo((it) => Promise.resolve(readSummaries(it, `checked/${id}`)));
  return { repo, id, inRepo, read, recorded };
}

test("a large review reads the same with its record as without, and a write keeps it whole", async () => {
  const { repo, read, recorded } = await largeReview();
  const first = await read();
  assert.equal(new Set([...(await recorded()).values()].flat()), new Set(Object.keys(first.byId)));
  assert.equal(await read(), first);

  await addNotes(notes(100), repo.options);
  const grown = await read();
  assert.is(grown.count, first.count + 100);
  assert.equal(new Set((await recorded()).keys()), new Set(Object.values(grown.files)));
  repo.sh(`rm -r ${FOLDER}`);
  assert.equal(await read(), grown);
});

test("the ids of a recorded file come from the record, unless that is damaged", async () => {
  const { repo, id, inRepo, read, recorded } = await largeReview();
  const first = await read();
  const [record, madeUp] = [await recorded(), "0".repeat(32)];
  [...record.values()][0][0] = madeUp;
  await inRepo((it) => Promise.resolve(saveSummaries(it, `checked/${id}`, record)));
  assert.ok(madeUp in (await read()).byId);
  repo.edit(`${FOLDER}/${id}`, (text) => text.replace(madeUp, "1".repeat(32)));
  assert.equal(await read(), first);
});

for (const [name, odd] of Object.entries({
  "an invalid event": (note) => JSON.stringify({ ...note, severity: "blocker" }),
  "an unknown field": (note) => JSON.stringify({ ...note, id: "x", more: 1 }),
  "an unknown type": (note) => JSON.stringify({ ...note, type: "reaction" }),
  "a line that is no event": () => "{broken",
})) {
  test(`a file with ${name} is checked on every read`, async () => {
    const { repo, id, read, recorded } = await largeReview();
    const note = { type: "note", ...STAMP, body: "x", severity: "note", kind: "comment" };
    const sound = Array.from({ length: 100 }, (_, at) => ({ ...note, body: `${at}`.repeat(1500) }));
    writeEvents(repo, id, [...sound, odd(note)]);
    const first = await read();
    assert.is([...(await recorded()).values()].flat().length, 302);
    assert.equal(await read(), first);
  });
}

test("a small review has no record, and a deleted one leaves none", async () => {
  const small = topicRepo();
  await addNotes(notes(100), small.options);
  await addNotes(notes(1), small.options);
  assert.not.ok(existsSync(join(small.cwd, FOLDER)));

  const { repo, id, read } = await largeReview();
  await read();
  assert.equal(readdirSync(join(repo.cwd, FOLDER)), [id]);
  await deleteReview(repo.options);
  assert.equal(readdirSync(join(repo.cwd, FOLDER)), []);
});

test.run();
