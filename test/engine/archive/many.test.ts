import { test } from "uvu";
import * as assert from "uvu/assert";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { eventId, reviewId } from "../../../lib/core/review/ids.ts";
import { drawSync } from "../../../lib/frontends/cli/views/sync.ts";
import { blameThreads, diagnose, readInbox, searchThreads } from "../../../lib/index.ts";
import { archive, listed, refsIn } from "../../support/archive.ts";
import { STAMP } from "../../support/forge-tip.ts";
import { topicRepo } from "../../support/sandbox.ts";
import { note, sync } from "../../support/sharing.ts";

/** Gives a repository closed reviews with one note and three writers each. */
function addClosedReviews(repo, from, to) {
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  let stream = "";
  for (let at = from; at < to; at++) {
    const branch = `work-${at}`;
    const id = reviewId({ label: branch, name: branch }, 1);
    const events = [
      { type: "start", source: { kind: "branch", branch } },
      { type: "note", body: `Remark ${at}.`, severity: "note", kind: "comment" },
      { type: "close" },
    ];
    const lines: string[] = [];
    for (const [writer, event] of events.entries()) {
      lines.push(JSON.stringify({ ...STAMP, ...event, parents: lines.slice(-1).map(eventId) }));
      stream += `commit refs/reviews/${id}/${writer}\ncommitter Other <other@example.com> 0 +0000\n${data("Review")}`;
      stream += `M 644 inline review.json\n${data(`{"format":1,"id":"${id}"}\n`)}`;
      stream += `M 644 inline events/all.jsonl\n${data(`${lines.join("\n")}\n`)}`;
    }
  }
  repo.sh("git fast-import --quiet", stream);
}

test("many reviews are fetched with progress and a summary, packed, archived on advice, and found through the caches", async () => {
  const repo = topicRepo().publish();
  const server = repo.at("../origin.git");
  addClosedReviews(server, 0, 110);
  let progress = "";
  const synced = await sync(repo, { onProgress: (text) => (progress += text) });
  assert.equal(drawSync(synced), [
    "Received 110 notes and 110 closings from origin in 110 reviews",
  ]);
  assert.is(synced.received.length, 110);
  assert.match(progress, "Reading reviews: 100% (110/110), done.\n");
  assert.is(repo.read(".git/packed-refs").match(/remote-reviews/g)?.length, 330);
  const advice = async () =>
    (await diagnose(repo.options)).findings.filter(({ message }) =>
      message.includes("review archive"),
    );
  assert.equal(
    (await advice()).map(({ fix }) => fix),
    [null],
  );

  const [{ id }] = await listed(repo);
  assert.is((await archive(repo)).refs, 330);
  assert.equal([refsIn(server), await advice()], [["archive"], []]);
  const counts = async () => [
    (await listed(repo)).length,
    (await listed(repo, { all: false })).length,
    (await readInbox(repo.options)).reviews.length,
    (await searchThreads("remark", { ...repo.options, limit: 1 })).total,
  ];
  assert.equal(
    [await counts(), await counts()],
    [
      [110, 0, 0, 110],
      [110, 0, 0, 110],
    ],
  );
  assert.ok(existsSync(join(repo.cwd, ".git/review-summaries-archived")));
  await note(repo, "A late remark", { review: id });
  assert.equal(await counts(), [110, 1, 1, 111]);
  addClosedReviews(server, 110, 112);
  assert.is((await archive(repo)).ids.length, 2);
  assert.equal(await counts(), [112, 1, 1, 113]);

  repo.write("noted.ts", "const noted = true;\n").commit("Add a file");
  const blamed = async () =>
    (await blameThreads("noted.ts", repo.options)).notes.map(({ body }) => body);
  assert.equal(await blamed(), []);
  repo.sh("git review add noted.ts:1 -m Why?; git review close");
  await sync(repo);
  assert.equal(await blamed(), ["Why?"]);
  assert.is((await archive(repo)).ids.length, 1);
  assert.equal([await blamed(), await blamed()], [["Why?"], ["Why?"]]);
  assert.match(repo.read(".git/review-paths-archived"), "noted.ts");
});

test.run();
