import { test } from "uvu";
import * as assert from "uvu/assert";
import { addNotes, showReview } from "../../../lib/index.ts";
import { eventId } from "../../../lib/core/review/ids.ts";
import { withRepository } from "../../../lib/io/git/repository.ts";
import { readStoredReview } from "../../../lib/io/store/read.ts";
import { STAMP, writeEvents } from "../../support/forge-tip.ts";
import { topicRepo } from "../../support/sandbox.ts";

const MIB = 2 ** 20;
const repo = topicRepo();
const { id } = (await addNotes([{ body: "mine" }], repo.options)).review;
const note = (fields) =>
  JSON.stringify({
    type: "note",
    ...STAMP,
    body: "x",
    severity: "note",
    kind: "comment",
    ...fields,
  });
const deep = (line) => line.replace('"DEEP"', "[".repeat(20_000) + "]".repeat(20_000));
const read = () => withRepository(repo.options, (it) => readStoredReview(it, id));
const bodies = async () => (await showReview(repo.options)).notes.map(({ body }) => body).sort();

const OVER_A_LIMIT = {
  "deep foreign fields": [
    deep(note({ foreign: { format: "x", id: null, fields: { a: "DEEP" } } })),
    "JSON nesting",
  ],
  "a deep unknown field": [deep(note({ more: "DEEP" })), "JSON nesting"],
  "a long body": [note({ body: "é".repeat(MIB / 2 + 1) }), "1 MiB"],
  "a long body in an invalid event": [note({ body: "x".repeat(MIB + 1), kind: 7 }), "1 MiB"],
  "a long unknown field": [note({ more: "x".repeat(17 * MIB) }), "16 MiB"],
};

for (const [name, [line, limit]] of Object.entries(OVER_A_LIMIT)) {
  test(`an event with ${name} is invalid, and no write copies it`, async () => {
    writeEvents(repo, id, [line]);
    const { invalid } = await read();
    assert.equal(
      invalid.map((it) => it.id),
      [eventId(line)],
    );
    assert.match(invalid[0].reason, limit);
    await addNotes([{ body: "mine" }], repo.options);
    repo.sh(`git update-ref -d refs/reviews/${id}/other`);
    assert.equal((await read()).problems, []);
  });
}

test("a broken line and a wrong field are invalid, and an unknown type is not", async () => {
  const lines = ["{broken", note({ severity: "blocker" })];
  writeEvents(repo, id, [...lines, { type: "reaction", parents: [] }]);
  assert.equal(
    (await read()).invalid.map((it) => it.id),
    lines.map(eventId).sort(),
  );
});

test("a flood of junk is one fault, and hides no note", async () => {
  const junk = Array.from({ length: 200_000 }, (_, at) => `{junk ${at}`);
  writeEvents(repo, id, [...junk, note({ body: "after the junk" })]);
  assert.equal(
    (await read()).invalid.map(({ reason }) => reason),
    ["200000 lines of one file are not events"],
  );
  assert.is((await bodies())[0], "after the junk");
});

test.run();
