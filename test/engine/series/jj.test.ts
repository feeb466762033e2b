import assert from "node:assert/strict";
import { dirname } from "node:path";
import { test } from "uvu";
import * as review from "../../../lib/index.ts";
import { findProgram, testIf } from "../../support/needs.ts";
import { emptyRepo, source } from "../../support/sandbox.ts";

const JJ = process.env.JJ_PROGRAM ?? findProgram("jj");

testIf(JJ, "jj")(
  "in a jj workspace the review is the nearest bookmark's, and notes follow change ids",
  async () => {
    const plain = emptyRepo().write("base.txt", "base\n").commit("Base").publish();
    const PATH = `${plain.env.PATH}:${dirname(JJ ?? "")}`;
    const repo = plain.at(".", { PATH, JJ_USER: "Author", JJ_EMAIL: "author@example.com" });
    const add = (path) => review.addNote({ body: "Why?", path, start: 1 }, repo.options);
    await review.setUp(repo.options);
    repo.sh("jj git init --colocate");
    await review.setUp(repo.options);
    assert.doesNotMatch(repo.run("jj git fetch").stderr, /refspec/);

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
