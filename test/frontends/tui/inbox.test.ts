import { test } from "uvu";
import * as assert from "uvu/assert";
import { findProgram, testIf } from "../../support/needs.ts";
import { topicRepo } from "../../support/sandbox.ts";
import { note } from "../../support/sharing.ts";
import { withTmux } from "../../support/tmux.ts";

testIf(findProgram("tmux") !== undefined, "tmux")(
  "on the default branch, ui opens on the inbox",
  async () => {
    const repo = topicRepo();
    const author = { name: "Reviewer", email: "reviewer@example.com" };
    await note(repo, "Why this?", { author }, { path: "a.ts", start: 2 });
    repo.sh("git switch -q main");
    await withTmux(repo, {}, async (tmux) => {
      await tmux.enter("git review ui");
      assert.match(
        await tmux.sees("Enter open"),
        /Your turn\n> topic-\w+ +Author +1 note to answer/,
      );
      tmux.press("Enter");
      await tmux.sees("Why this?");
      tmux.press("q");
      await tmux.enter(`echo "status $?"`);
      await tmux.sees("status 0");
    });
  },
);

test.run();
