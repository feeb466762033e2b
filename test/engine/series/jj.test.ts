import assert from "node:assert/strict";
import { dirname } from "node:path";
import { test } from "uvu";
import * as review from "../../../lib/index.ts";
import { findProgram, testIf } from "../../support/needs.ts";
import { emptyRepo, source, topicRepo } from "../../support/sandbox.ts";

const JJ = process.env.JJ_PROGRAM ?? findProgram("jj");

/** `jj git fetch` needs git 2.41. */
function withJj(repo) {
  const PATH = [process.env.NEWER_TOOLS, repo.env.PATH, dirname(JJ ?? "")].filter(Boolean);
  return repo.at(".", { PATH: PATH.join(":"), JJ_USER: "Author", JJ_EMAIL: "author@example.com" });
}

testIf(JJ && process.env.NEWER_TOOLS, "jj and a newer git")(
  "`jj git fetch` prints no warning and loses no review, before and after `setup`",
  async () => {
    const author = topicRepo().publish();
    await review.addNote({ body: "Why?" }, author.options);
    await review.syncReviews(author.options);
    const [plain, prepared] = ["Plain", "Prepared"].map((name) => withJj(author.clone(name)));
    await review.setUp(prepared.options);
    for (const repo of [plain, prepared]) repo.sh("jj git init --colocate");
    async function fetchIn(repo) {
      await review.syncReviews(repo.options);
      await review.addNote({ body: "Unsent" }, repo.options);
      const refs = () => repo.sh("git for-each-ref | grep reviews/");
      const before = refs();
      author.commit("More").sh("git push -q");
      const output = repo.sh("jj git fetch");
      assert.match(output, /topic@origin/);
      assert.doesNotMatch(output, /warning|review/i);
      assert.equal(refs(), before);
    }
    await fetchIn(plain);
    for (const repo of [plain, prepared]) {
      await review.setUp(repo.options);
      await fetchIn(repo);
    }
  },
);

testIf(JJ, "jj")(
  "in a jj workspace the review is the nearest bookmark's, and notes follow change ids",
  async () => {
    const plain = emptyRepo().write("base.txt", "base\n").commit("Base").publish();
    const repo = withJj(plain);
    const add = (path) => review.addNote({ body: "Why?", path, start: 1 }, repo.options);
    repo.sh("jj git init --colocate");

    repo.write("a.ts", source(5)).sh("jj commit -m 'Add a'");
    repo.write("b.ts", source(5, 1)).sh("jj describe -m 'Add b'; jj bookmark create topic -r @");
    const {
      review: { id },
    } = await add("b.ts");
    assert.match(id, /^topic-/);
    assert.equal((await review.showReview(repo.options)).review?.uncommitted, false);
    const change = repo.run("jj log --no-graph -r @- -T 'change_id.short()'").stdout;
    await review.addNote({ body: "Why?", path: "COMMIT_MSG" }, { ...repo.options, commit: change });

    repo.sh(`jj edit ${change}; rm a.ts; echo other > c.ts; jj describe -m Other`);
    assert.equal((await add("c.ts")).commit?.subject, "Other");
    repo.sh("jj new topic; echo more > d.ts; jj commit -m Beyond");
    const shown = await review.showReview(repo.options);
    assert.deepEqual(
      [shown.review?.id, ...shown.notes.map(({ commit }) => commit?.subject)],
      [id, undefined, "Other", "Other"],
    );
  },
);

test.run();
