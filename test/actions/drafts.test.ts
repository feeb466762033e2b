import { test } from "uvu";
import * as assert from "uvu/assert";
import { browseReview, openDrafts, sendDraft } from "../../lib/index.ts";
import { topicRepo } from "../support/sandbox.ts";

const draftOf = (target, text = "Typed") => ({ target, text, severity: "note", kind: "comment" });
const outcome = (sending) =>
  sending.then(
    () => "sent",
    ({ code }) => code,
  );

test("a draft that the first release stored still opens", async () => {
  const repo = topicRepo();
  const draft = draftOf({ type: "decide", note: "ab".repeat(16), decision: "accept-risk" });
  const { id } = await browseReview(repo.options);
  repo.write(`.git/review-drafts/${id}/65f252d9b2d7c71b.json`, JSON.stringify(draft));
  assert.equal((await openDrafts(repo.options)).read(), [draft]);
});

test("a faulty draft is refused, and replaces no stored one", async () => {
  const { options } = topicRepo();
  const [drafts, draft] = [
    await openDrafts(options),
    draftOf({ type: "verdict", verdict: "approve" }),
  ];
  drafts.store([draft]);
  assert.throws(() => drafts.store([{ ...draft, severity: undefined }]), /severity/);
  assert.equal((await openDrafts(options)).read(), [draft]);
});

test("each kind of draft needs only its own part of the screen to be current", async () => {
  const repo = topicRepo();
  const note = repo.add("a.ts:3");
  const { fingerprint, review, files } = await browseReview(repo.options);
  const screen = { ...repo.options, fingerprint, revision: review.revision };
  const place = { path: "a.ts", side: "new", start: 5, end: 5 };
  const onLines = draftOf({ type: "note", place, seen: { fingerprint, blob: files[0].newBlob } });
  repo.write("other.txt", "Changed meanwhile\n").add("a.ts:9");
  const send = (draft) => outcome(sendDraft(draft, screen));
  assert.is(await send(onLines), "sent");
  assert.is(await send(draftOf({ type: "reply", note })), "sent");
  assert.is(
    await send(draftOf({ type: "reply", note }, "```suggestion\nx\n```")),
    "revision_conflict",
  );
  assert.is(await send(draftOf({ type: "edit", note, comment: note })), "revision_conflict");
  assert.is(
    await send(draftOf({ type: "decide", note, decision: "resolve" })),
    "revision_conflict",
  );
  assert.is(await send(draftOf({ type: "verdict", verdict: "approve" })), "revision_conflict");
  repo.prepend("a.ts", 1);
  assert.is(await send(onLines), "revision_conflict");
});

test.run();
