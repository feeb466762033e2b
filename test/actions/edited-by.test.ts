import { test } from "uvu";
import * as assert from "uvu/assert";
import { editNote } from "../../lib/actions/edit.ts";
import { exportReview } from "../../lib/actions/export.ts";
import { replyToNote } from "../../lib/actions/reply.ts";
import { note, post, pull, shown } from "../support/forge/review.ts";
import { withPullRequest } from "../support/github/server.ts";

test("whoever changes another's words is named wherever they are read", async () => {
  const { repo, pr } = await withPullRequest();
  const other = { ...repo.options, author: { name: "Editor", email: "editor@example.com" } };
  const id = await note(repo, "a.ts:3", "First");
  await replyToNote(id, "Reply", repo.options);
  const [{ replies }] = await shown(repo);
  await editNote(id, { body: "My own" }, repo.options);
  await editNote(id, { severity: "low" }, other);
  assert.is((await shown(repo))[0].editedBy, undefined);
  await post(repo);

  await editNote(id, { suggestion: "theirs" }, other);
  await editNote(replies[0].id, { body: "Theirs" }, other);
  await editNote(replies[0].id, { body: "Theirs, and mine" }, repo.options);
  const times = (text) => text.match(/edited by `?Editor/gi)?.length;
  for (const format of ["html", "markdown"] as const)
    assert.is(times((await exportReview(format, repo.options)).content), 2, format);
  assert.is(times(repo.sh("git review show")), 2);
  await post(repo);
  assert.is(times(pr.bodies.join()), 2);

  await pull(repo);
  const [thread] = await shown(repo);
  assert.equal(
    [thread, ...thread.replies].map((it) => [
      it.body,
      it.editedBy.map(({ author }) => author.name),
    ]),
    [
      ["My own", ["Editor"]],
      ["Theirs, and mine", ["Editor"]],
    ],
  );
});

test.run();
