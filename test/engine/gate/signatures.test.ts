import { join } from "node:path";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { addNote } from "../../../lib/actions/add.ts";
import { checkReview } from "../../../lib/actions/check.ts";
import { decideNotes } from "../../../lib/actions/decide.ts";
import { editNote } from "../../../lib/actions/edit.ts";
import { importFile } from "../../../lib/actions/import.ts";
import { reviewLog } from "../../../lib/actions/log.ts";
import { overrule } from "../../../lib/actions/overrule.ts";
import { showReview } from "../../../lib/actions/show.ts";
import { startReview } from "../../../lib/actions/start.ts";
import { digest } from "../../../lib/core/digest.ts";
import {
  against,
  approve,
  as,
  makeKeys,
  policyRepo,
  putLines,
  requestChanges,
  signed,
  stampOf,
  stored,
  testWithSsh,
} from "../../support/gate.ts";
import { PROJECT } from "../../support/needs.ts";
import { refusal } from "../../support/rounds.ts";
import { emptyRepo } from "../../support/sandbox.ts";

const signers = ["Author", "Reviewer", "Second"];
const signedRepo = (settings = "approvals = 1") => policyRepo(settings, { signers });
const CRITICAL = { body: "Unsafe", severity: "critical" };

testWithSsh(
  "only a signature by the named person's key unblocks, and each claim is marked",
  async () => {
    const repo = signedRepo();
    makeKeys(repo, ["Stranger"]);
    const [{ id }] = (await addNote(CRITICAL, signed(repo, "Reviewer"))).notes;
    await requestChanges(repo, "Reviewer");
    for (const options of [
      as(repo, "Reviewer"),
      as(repo, "Reviewer", "Author"),
      signed(repo, "Stranger"),
    ]) {
      await approve(repo, "Reviewer", options);
      await decideNotes("resolve", [id], options);
      assert.is(await against(repo), "open_notes changes_requested too_few_approvals");
    }
    await editNote(id, { severity: "low" }, as(repo, "Reviewer"));
    await refusal(overrule("reviewer", "Gone", as(repo, "Second")));
    assert.match(await against(repo), "open_notes");
    await decideNotes("resolve", [id], signed(repo, "Author"));
    await approve(repo, "Reviewer", signed(repo, "Reviewer"));
    assert.is(await against(repo), "");
    assert.is((await approve(repo, "Reviewer", signed(repo, "Reviewer"))).changed, false);

    const proofs = (await reviewLog(repo.options)).events.flatMap((it) =>
      it.type === "resolve" ? it.proof : [],
    );
    assert.equal(proofs, ["unsigned", "false", "false", "verified"]);
    assert.match(repo.sh(`git review show ${id}`), "Reviewer <reviewer@example.com, verified>");
    assert.match(
      repo.sh("git review log"),
      "Reviewer <reviewer@example.com, false signature> approved",
    );
    await editNote(id, { body: "All is well" }, as(repo, "Reviewer"));
    assert.is((await showReview(repo.options)).notes[0].proof, "unsigned");

    const { notes, review } = await addNote(CRITICAL, signed(repo, "Second"));
    const { parents } = await stored(repo, review.id);
    putLines(repo, review.id, [
      { type: "withdraw", note: notes[0].id, parents, ...stampOf("Second") },
    ]);
    assert.is(await against(repo), "open_notes");
    repo.sh(`git update-ref -d refs/reviews/${review.id}/other`);
    repo
      .at(".", signed(repo, "Second").env)
      .sh(`git review withdraw -S ${notes[0].id} --author 'Second <second@example.com>'`);
    assert.is(await against(repo), "");
  },
);

testWithSsh("a signature holds for no other review, and no other code", async () => {
  const repo = signedRepo();
  const { review } = await approve(repo, "Reviewer", signed(repo, "Reviewer"));
  const lines = (await stored(repo, review.id)).entries.map(({ line }) => line).slice(2);
  repo.sh("git switch -q -c copy");
  const copy = (await startReview(repo.options)).review.id;
  assert.is.not(copy, review.id);
  putLines(repo, copy, [...lines, lines.at(-1).replace(review.id, copy)]);
  assert.is((await checkReview(repo.options)).verdicts[0].discounted, "unsigned");
  repo.sh("git switch -q topic");
  assert.is(await against(repo), "");
  repo.write("more", "unread\n").amend();
  assert.is(await against(repo), "too_few_approvals");
});

testWithSsh(
  "git's own key signs, a failure writes nothing and keeps the text, and no import is signed",
  async () => {
    const repo = signedRepo();
    const fails = (why) => {
      const { status, stderr } = repo.run("git review add -S -F -", "Long thought");
      assert.is(status, 1);
      assert.match(stderr, why);
      assert.is(repo.run(`cat ${/pass -F (\S+)/.exec(stderr)[1]}`).stdout, "Long thought\n");
      assert.is(repo.sh("git for-each-ref refs/reviews refs/local-reviews"), "");
    };
    repo.sh("git config user.signingKey '~/Author.key'");
    fails("no key to sign with");
    repo.sh(`git config gpg.format ssh; ssh-keygen -q -t ed25519 -N secret -f ~/locked`);
    repo.sh("git config review.signingKey ~/locked");
    Object.assign(repo.env, { SSH_ASKPASS: "false", SSH_ASKPASS_REQUIRE: "force" });
    fails("nothing was written");
    repo.sh("git config --unset review.signingKey; git config review.sign true");
    await addNote({ body: "Mine" }, repo.options);
    const finding = {
      message: "Theirs",
      location: { path: "b.ts", range: { start: { line: 1 } } },
    };
    await importFile(JSON.stringify({ diagnostics: [finding] }), {
      ...repo.options,
      format: "rdjson",
    });
    const { notes } = await showReview(repo.options);
    assert.equal(
      notes.map(({ body, proof }) => [body, proof === "verified"]),
      [
        ["Mine", true],
        ["Theirs", false],
      ],
    );
  },
);

testWithSsh("a forged receipt does not make a signed note a copy of a harmless one", async () => {
  const repo = signedRepo("");
  const harmless = (await addNote({ body: "Fine" }, repo.options)).notes[0].id;
  const { review } = await addNote({ ...CRITICAL, key: "k" }, signed(repo, "Reviewer"));
  const { parents } = await stored(repo, review.id);
  const [forge, url] = ["github", "https://example.com/1"];
  const copy = { type: "note", key: "k", body: "Copy", severity: "note", kind: "comment" };
  const comments = [{ id: harmless, forgeComment: "1" }];
  putLines(repo, review.id, [
    {
      ...copy,
      foreign: { format: forge, id: "1", fields: { url } },
      parents,
      ...stampOf("Author", "import"),
    },
    {
      type: "receipt",
      forge,
      pullRequest: url,
      comments,
      decisions: [],
      parents,
      ...stampOf("Author"),
    },
  ]);
  assert.is((await stored(repo, review.id)).review.notes.length, 1);
  assert.is(await against(repo), "open_notes");
});

testWithSsh("stored signatures, trees and overrulings go on being read", async () => {
  const repo = emptyRepo();
  const bundle = join(PROJECT, "test/fixtures/format-1-gate.bundle");
  repo.sh(`git fetch -q --update-head-ok "${bundle}" 'refs/*:refs/*'; git checkout -qf topic`);
  const { ok, verdicts } = await checkReview(repo.options);
  assert.equal(
    [ok, ...verdicts.map(({ state, discounted, proof }) => [state, discounted, proof])],
    [true, ["lapsed", "overruled", "verified"], ["standing", undefined, "verified"]],
  );
});

/** Each fails for one reason alone, which one believed event would take away. */
const FAILING = {
  async note(repo) {
    await addNote({ ...CRITICAL, key: "k" }, signed(repo, "Second"));
  },
  async unsignedNote(repo) {
    await addNote({ ...CRITICAL, key: "k" }, as(repo, "Second"));
  },
  async reopened(repo) {
    const { notes } = await addNote({ ...CRITICAL, key: "k" }, signed(repo, "Second"));
    await decideNotes("resolve", [notes[0].id], signed(repo, "Author"));
    await decideNotes("reopen", [notes[0].id], as(repo, "Second"));
  },
  request: (repo) => requestChanges(repo, "Second", signed(repo, "Second")),
  unsignedRequest: (repo) => requestChanges(repo, "Second"),
  async edited(repo) {
    repo.sh("git branch approved");
    await addNote({ body: "New" }, repo.write("more", "unread\n").commit("More").options);
  },
};

/** Any event in anyone's name, made of what the review has. `picks` choose its parents and fields. */
function forged({ entries, review }, change, head, earlier, picks) {
  let next = 0;
  const pick = (items) => items[picks[next++ % picks.length] % items.length];
  const ids = [...entries.map(({ id }) => id), ...earlier.map((it) => digest(it).slice(0, 32))];
  const note = review.notes[0]?.id ?? ids[0];
  const real = (type) => pick(review.events.filter((it) => it.type === type));
  const [version, signature] = [real("version"), real("signature")];
  const verdict = { type: "verdict", changeId: pick([null, real("verdict").changeId]), lifts: ids };
  const fields = pick([
    { type: pick(["resolve", "dismiss", "accept-risk"]), note },
    { type: "edit", note, severity: "low" },
    { type: "note", key: "k", body: "Harmless", severity: "note", kind: "comment" },
    { ...verdict, verdict: "approve", head, change },
    { ...verdict, verdict: "request-changes", head: pick([null, head]) },
    { type: "overrule", events: ids, authors: [], body: "Because" },
    { type: "close" },
    { type: "withdraw", note, erased: [{ id: "0".repeat(32), parents: ids }] },
    {
      ...version,
      id: undefined,
      head: pick([version.base, version.head]),
      base: pick([head, null]),
    },
    {
      type: pick(["start", "describe"]),
      source: pick([
        {
          kind: "branch",
          branch: pick(["topic", "main", "approved"]),
          base: pick(["topic", "main"]),
        },
        { kind: "commit", commit: version.head },
      ]),
    },
    {
      ...signature,
      id: undefined,
      lines: [...pick([[], signature.lines]), ...earlier.map(digest)],
    },
  ]);
  const parents = pick([[], [pick(ids)], ids.slice(-1), ids]);
  return JSON.stringify({ ...fields, parents, ...stampOf(pick(signers)) });
}

for (const [name, prepare] of Object.entries(FAILING)) {
  testWithSsh(
    `no events of a party without a key turn a failing check into a pass: ${name}`,
    async () => {
      const repo = signedRepo();
      const { id } = (await approve(repo, "Reviewer", signed(repo, "Reviewer"))).review;
      await prepare(repo);
      const { head, changed } = await approve(repo, "Outsider");
      const genuine = await stored(repo, id);
      const { change } = genuine.review.events.findLast(({ type }) => type === "verdict");
      assert.is(changed && (await checkReview(repo.options)).reasons.length, 1);
      const picks = fc.array(fc.nat(999), { minLength: 16, maxLength: 16 });
      const attacks = fc.tuple(
        fc.array(picks, { minLength: 1, maxLength: 12, size: "max" }),
        fc.nat(2),
      );
      await fc.assert(
        fc.asyncProperty(attacks, async ([events, way]) => {
          const lines: string[] = [];
          for (const it of events) lines.push(forged(genuine, change, head, lines, it));
          putLines(repo, id, lines);
          const asked = [{}, { review: id }, { head, base: "main" }][way];
          assert.is((await checkReview({ ...repo.options, ...asked })).ok, false, lines.join("\n"));
        }),
        {
          seed: Number(process.env.FUZZ_SEED ?? 14),
          numRuns: Number(process.env.GATE_RUNS ?? 6),
          endOnFailure: true,
        },
      );
    },
  );
}

testWithSsh("signing with a key that the policy does not list warns at once", async () => {
  const repo = signedRepo();
  const said: string[] = [];
  const onWarning = (warning) => said.push(warning);
  await approve(repo, "Second", { ...signed(repo, "Second"), onWarning });
  await approve(repo, "Reviewer", { ...as(repo, "Reviewer", "Second"), onWarning });
  assert.equal(said, [
    "the policy's signers do not list this key for reviewer@example.com, so the signature does not count",
  ]);
});

test.run();
