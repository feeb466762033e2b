import { test } from "uvu";
import * as assert from "uvu/assert";
import fc from "fast-check";
import { addNote, decideNotes, replyToNote, showReview, syncReviews } from "../../lib/index.ts";
import { topicRepo } from "../support/sandbox.ts";

const STEPS = {
  add: (clone, body) => addNote({ path: "a.ts", start: 20, body }, clone.options),
  reply: (clone, body, note) => note && replyToNote(note.id, body, clone.options),
  decide: (clone, body, note) =>
    note &&
    decideNotes(note.status === "open" ? "resolve" : "reopen", [note.id], {
      ...clone.options,
      body,
    }),
  push: (clone) => clone.run("git push -q origin 'refs/reviews/*'"),
  fetch: (clone) =>
    clone.sh("git fetch -q --prune origin '+refs/reviews/*:refs/remote-reviews/origin/*'"),
  destructiveFetch: (clone) =>
    clone.sh("git fetch -q --prune origin '+refs/reviews/*:refs/reviews/*'"),
  sync: (clone) => syncReviews(clone.options),
};

const step = fc.record({
  clone: fc.nat(2),
  name: fc.constantFrom("add", ...Object.keys(STEPS)),
  pick: fc.nat(9),
});

test("clones that write, push and fetch in any order end with the same review and every note", async () => {
  const property = fc.asyncProperty(
    fc.array(step, { minLength: 14, maxLength: 20 }),
    async (steps) => {
      const first = topicRepo().publish();
      const clones = [first, first.clone("Reviewer"), first.clone("Tester")];
      const written: string[] = [];
      for (const [at, { clone, name, pick }] of steps.entries()) {
        const { notes } = await showReview(clones[clone].options);
        const result = await STEPS[name](clones[clone], `text ${at}`, notes[pick % notes.length]);
        if (result?.notes) written.push(`text ${at}`);
      }
      for (const clone of [...clones, ...clones]) await syncReviews(clone.options);
      const [one, ...others] = await Promise.all(clones.map((clone) => showReview(clone.options)));
      for (const other of others) assert.equal(other, one);
      const texts = one.notes.flatMap((note) =>
        [note, ...note.replies, ...note.events].map(({ body }) => String(body)),
      );
      assert.equal(texts.sort(), written.sort());
    },
  );
  await fc.assert(property, { seed: 2026, numRuns: 6 });
});

test.run();
