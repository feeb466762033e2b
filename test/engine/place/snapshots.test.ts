import { test } from "uvu";
import * as assert from "uvu/assert";
import { codeBetween } from "../../../lib/engine/code/code.ts";
import { readReview } from "../../../lib/engine/open/open.ts";
import { placeNotes } from "../../../lib/engine/place/place.ts";
import { planNotes } from "../../../lib/engine/write/add-notes.ts";
import { writeReview } from "../../../lib/engine/write/write.ts";
import { Snapshot } from "../../../lib/io/git/snapshot.ts";
import { topicRepo } from "../../support/sandbox.ts";

test("notes are placed in, and added to, the change of one commit in the middle of a branch", async () => {
  const repo = topicRepo().prepend("a.ts", 2).commit().prepend("a.ts", 3).commit();
  repo.add("a.ts:25");
  const [old, middle] = repo.sh("git rev-parse HEAD~2 HEAD~1").split("\n");
  const between = (opened) =>
    codeBetween(opened, new Snapshot(opened, old), new Snapshot(opened, middle));

  const [note] = await readReview(repo.options, async (open) =>
    placeNotes({ ...open, code: await between(open.repo) }),
  );
  assert.is(note.anchor.current.start, 22);

  await writeReview(repo.options, {}, async (transaction) =>
    planNotes(transaction, [{ path: "a.ts", start: 12, body: "Here" }], {
      ...transaction.open,
      code: await between(transaction.open.repo),
    }),
  );
  assert.equal(repo.places(), ["exact a.ts:25", "moved a.ts:15"]);
  assert.is(repo.notes()[1].anchor.origin.commit, middle);
  assert.is(repo.json("show").review.versions.length, 1);
});

test("a recorded placement is used only where it fits the code", async () => {
  const repo = topicRepo();
  const id = repo.add("a.ts:20");
  repo.prepend("a.ts", 3).amend();
  const placedWith = (shift) =>
    readReview(repo.options, async (open) => {
      const version = {
        type: "version",
        fingerprint: open.code.fingerprint,
        placements: { [id]: shift },
      };
      const [note] = await placeNotes({
        ...open,
        review: { ...open.review, events: [...open.review.events, version] },
      });
      return note.anchor.current.start;
    });
  assert.equal([await placedWith(4), await placedWith(400)], [24, 23]);
});

test("a suggestion that is made after a move, or after an edit of the code, can be applied", () => {
  const repo = topicRepo();
  const [moved, edited, early] = [
    repo.add("a.ts:5"),
    repo.add("a.ts:30"),
    repo.add("a.ts:8 --suggest early"),
  ];
  repo.sh(
    `sed -i '30s/);/, true);/' a.ts; git review move ${moved} a.ts:20; git review move ${early} a.ts:12`,
  );
  repo.sh(`git review edit ${moved} --suggest twenty; git review edit ${edited} --suggest thirty`);
  assert.is(repo.failure(`apply ${early}`), "3 suggestion_outdated");
  repo.sh(`git review edit ${early} --suggest early; git review apply ${moved} ${edited} ${early}`);
  assert.is(repo.sh("sed -n '12p;20p;30p' a.ts"), "early\ntwenty\nthirty\n");
});

test.run();
