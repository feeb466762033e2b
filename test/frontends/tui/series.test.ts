import assert from "node:assert/strict";
import { test } from "uvu";
import { listCommits, showReview, startReview } from "../../../lib/index.ts";
import { openScreen, SEND } from "../../support/screen.ts";
import { seriesRepo } from "../../support/series.ts";

test("the interface steps through commits and the stack, lists threads and opens the editor", async () => {
  const repo = seriesRepo().at(".", { GIT_EDITOR: "echo >$HOME/opened" });
  repo.sh("git branch one HEAD~2");
  await startReview({ ...repo.options, stack: true });
  const screen = await openScreen(repo);
  await screen.press(">");
  assert.match(screen.text(), /^ Add b .*commit 1[^]*COMMIT_MSG[^]*It is needed/);
  await screen.press("/", "needed", "\r", "c", "By whom?", SEND);
  const [note] = (await showReview(repo.options)).notes;
  assert.deepEqual([note?.commit?.subject, note?.message?.current?.start], ["Add b", 3]);
  await screen.press("S");
  assert.match(screen.text(), /COMMIT_MSG:3 +open: By whom\?/);
  await screen.press("\r", "/", "3002", "\r", "V", "m");
  assert.match(repo.read("../opened"), /^\+2 .*b\.ts\n$/);
  const { commits } = await listCommits(repo.options);
  assert.deepEqual(
    commits.map((it) => "viewed" in it && it.viewed),
    ["viewed", "unread"],
  );
  await screen.press("<", ")");
  assert.match(screen.text(), /^ (?!.*commit 1)[^]*No review is above/);
  await screen.press("(");
  assert.match(screen.switched.join(), /^one-/);
});

test.run();
