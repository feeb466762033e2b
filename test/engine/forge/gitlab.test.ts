import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { startPullRequest } from "../../../lib/actions/start-pull-request.ts";
import { disarm, rearm } from "../../../lib/formats/forge/quick-actions.ts";
import { behaviour } from "../../support/forge/behaviour.ts";
import { failure, note, post, pull, shown, twoHunks, visible } from "../../support/forge/review.ts";
import { MergeRequest } from "../../support/gitlab/merge-request.ts";
import { withMergeRequest } from "../../support/gitlab/server.ts";

behaviour(test, async () => {
  const { repo, gitlab, mr } = await withMergeRequest();
  return {
    repo,
    server: gitlab,
    bodies: () => mr.bodies,
    comment: (login, line, body) =>
      mr.discuss(login, { body, position: mr.at("a.ts", { new_line: line }) }),
    judge: (login, verdict) =>
      verdict === "approve" ? mr.approve(login) : mr.requestChanges(login),
    setResolved: (text, resolved) =>
      mr.resolve("author", mr.discussions.find(({ notes }) => notes[0].body.includes(text)).id, {
        resolved,
      }),
  };
});

test("each kind of line gets the numbers that GitLab wants, and a suggestion names its range", async () => {
  const { repo, gitlab, mr } = await withMergeRequest(twoHunks());
  await note(repo, "big.ts:10", "Added");
  await note(repo, "old.ts:5", "Removed", { side: "old" });
  await note(repo, "new.ts:6", "Context");
  await note(repo, "new.ts:25", "Below the hunks");
  await note(repo, "big.ts:9-11", "Range", { suggestion: "short" });
  await note(repo, "big.ts", "File");
  await note(repo, "same.ts:2", "Untouched");
  await post(repo);
  assert.equal(
    mr.notes.map(
      ({ position: it }) => it && [it.position_type, it.old_path, it.old_line, it.new_line],
    ),
    [
      ["text", "big.ts", undefined, 10],
      ["text", "old.ts", 5, undefined],
      ["text", "old.ts", 7, 6],
      ["text", "old.ts", 26, 25],
      ["text", "big.ts", 11, 11],
      ["file", "big.ts", undefined, undefined],
      undefined,
    ],
  );
  assert.equal(
    [visible(mr.notes[4]), gitlab.writes.length],
    ["Range\n\n```suggestion:-2+0\nshort\n```", 7],
  );
  const other = gitlab.login(repo.clone("Second"), "second");
  await pull(other);
  const places = (await shown(other)).map(({ anchor, suggestion }) => [
    anchor?.current.start,
    anchor?.current.end,
    suggestion,
  ]);
  assert.equal(places.slice(0, 5), [
    [10, 10, null],
    [5, 5, null],
    [6, 6, null],
    [25, 25, null],
    [9, 11, "short"],
  ]);
});

test("a pulled suggestion is on the lines that its fence names, and one for other lines is only shown", async () => {
  const { repo, mr } = await withMergeRequest();
  const { id } = mr.discuss("second", {
    body: "```suggestion:-1+2\nfour\n```",
    position: mr.at("a.ts", { new_line: 20 }),
  });
  mr.reply("author", id, { body: "```suggestion:-0+0\none\n```" });
  await pull(repo);
  const [{ anchor, suggestion, replies }] = await shown(repo);
  assert.equal(
    [anchor.current.start, anchor.current.end, suggestion, replies[0].body],
    [19, 22, "four", "```text\none\n```"],
  );
});

test("no line acts as a command, in a note, a reply, an edit or the summary, and drafts stay drafts", async () => {
  const { repo, mr } = await withMergeRequest();
  mr.drafts.push("My own draft");
  const id = await note(repo, "a.ts:1", "Do not\n/merge", { suggestion: "/close\n// kept" });
  await note(repo, "a.ts:2", "~~~\n/merge\n~~~");
  repo.sh(`git review reply ${id} -m /approve; git review start -m /merge`);
  await post(repo);
  repo.sh(`git review edit ${id} -m /close`);
  await post(repo);
  assert.equal([mr.commands, mr.drafts, (await pull(repo)).changed], [[], ["My own draft"], false]);
  assert.is(visible(mr.notes[0]), "\\/close\n\n```suggestion:-0+0\n/close\n// kept\n```");
});

test("whatever the text, it runs no command", () => {
  const pieces = [
    "\n",
    "\n",
    "\r",
    " ",
    "/merge",
    "/CLOSE x",
    "`",
    "```",
    "````",
    "~~~",
    "<p>",
    "</p>",
    ">>>",
    "word",
  ];
  const anyText = fc
    .array(fc.constantFrom(...pieces), { maxLength: 30, size: "max" })
    .map((it) => `${it.join("")}\nend`);
  const check = (text) => {
    const mr = new MergeRequest();
    mr.discuss("reviewer", { body: disarm(text) });
    assert.equal(mr.commands, []);
  };
  fc.assert(fc.property(anyText, check), { seed: 1, numRuns: 20_000 });
  for (const text of [
    "/merge now",
    "a `\n```\n/merge\n\n\tx\n```",
    "````\n```\n/close\n````",
    "```\n/merge\n```",
  ])
    assert.is(rearm(disarm(text)), text);
});

test("internal notes and notices stay out, and a page without visible notes is not the last", async () => {
  const { repo, mr } = await withMergeRequest();
  for (let at = 0; at < 100; at++) mr.discuss("second", { body: "Hidden", hidden: true });
  mr.reply("author", mr.discuss("second", { body: "Secret", internal: true }).id, {
    body: "Secret too",
  });
  mr.discuss("second", { body: "Secret of old", confidential: true });
  mr.notice("author", "added 1 commit");
  mr.reply("author", mr.discuss("second", { body: "Public" }, true).id, {
    body: "Secret aside",
    internal: true,
  });
  await pull(repo);
  assert.equal(
    (await shown(repo)).map(({ body, replies }) => [body, replies]),
    [["Public", []]],
  );
});

test("an approval is of the commit that was reviewed, and a request for changes takes it back in words", async () => {
  const { repo, gitlab, mr } = await withMergeRequest();
  repo.sh("git review approve");
  const pusher = repo.clone("Second");
  gitlab.fail(/^GET .*approvals/, {
    status: 502,
    meanwhile: () => pusher.prepend("a.ts", 1).commit().sh("git push -q"),
  });
  assert.match((await post(repo)).error.hint, "its head has moved");
  assert.equal([mr.approvers.size, mr.bodies], [0, []]);
  repo.sh("git pull -q; git review approve");
  await post(repo);
  assert.equal(
    [[...mr.approvers], (await post(repo)).steps, (await pull(repo)).changed],
    [["reviewer"], [], false],
  );
  repo.sh("git review request-changes -m 'Not yet'");
  assert.match((await post(repo)).steps[0].fallbackReasons[0], "stated in words");
  assert.equal(
    [mr.approvers.size, visible(mr.notes.at(-1))],
    [0, "**Changes requested**\n\nNot yet"],
  );
  repo.sh("git review approve -m Again");
  await post(gitlab.login(repo, "guest"));
  assert.is(visible(mr.notes.at(-1)), "**Approved**\n\nAgain");
});

test("a pulled approval is on the version of its time, and goes when it is taken back", async () => {
  const { repo, mr } = await withMergeRequest();
  const states = () =>
    repo.json("status").verdicts.map(({ author, state }) => `${author.name} ${state}`);
  mr.approve("second");
  repo.prepend("a.ts", 1).commit().sh("git push -q");
  mr.approve("reviewer");
  mr.approve("project_9_bot_1");
  await pull(repo);
  assert.equal(states(), ["second lapsed", "reviewer standing"]);
  mr.unapprove("reviewer");
  await pull(repo);
  assert.equal(states(), ["second lapsed", "reviewer lapsed"]);
});

test("threads are resolved both ways, but not by a push, and a plain note in words", async () => {
  const { repo, gitlab, mr } = await withMergeRequest();
  const [onLine, onWhole] = [
    await note(repo, "a.ts:1", "Line"),
    await note(repo, undefined, "Whole"),
  ];
  mr.discuss("second", { body: "Plain" }, true);
  const pushedOver = mr.discuss("second", {
    body: "Outdated",
    position: mr.at("a.ts", { new_line: 2 }),
  });
  mr.resolve("author", pushedOver.id, { resolved: true });
  const created_at = pushedOver.notes[0].resolved_at;
  mr.reply("author", pushedOver.id, {
    body: "changed this line in version 2 of the diff",
    system: true,
    created_at,
  });
  await pull(repo);
  const [, , plain, outdated] = await shown(repo);
  repo.sh(`git review resolve ${onLine} ${onWhole} ${plain.id}`);
  const refused = await post(gitlab.login(repo, "guest"));
  assert.match(refused.error.hint, "Developer role");
  await post(repo);
  await post(repo);
  assert.equal([outdated.status, (await post(repo)).steps], ["open", []]);
  assert.equal(
    mr.discussions.map(({ notes }) => notes[0].resolved),
    [false, true, true, true],
  );
  assert.is(visible(mr.discussions[0].notes.at(-1)), "**Resolved**");
});

test("a diff that lags behind a push is not posted on, and addresses with a root or a group are read", async () => {
  const { repo, gitlab, mr } = await withMergeRequest();
  await pull(repo, { repo: "acme/web/shop", pr: "!7" });
  mr.isBehind = true;
  repo.prepend("a.ts", 1).commit().sh("git push -q");
  await note(repo, "a.ts:21", "Why?");
  assert.match((await post(repo)).error.message, "has not yet worked out the diff");
  mr.isBehind = false;
  await startPullRequest({
    ...repo.options,
    pr: `${gitlab.url}/gitlab/acme/web/shop/-/merge_requests/7/diffs`,
  });
  await post(repo);
  assert.equal(
    mr.notes.map(({ position }) => position.new_line),
    [21],
  );
  assert.match(
    (await failure(pull(repo, { repo: "acme/other", pr: 7 }))).message,
    "no project acme/other",
  );
});

test.run();
