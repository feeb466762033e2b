import { isatty } from "node:tty";
import type { Traffic } from "../../../engine/sync/traffic.ts";
import { command } from "../command.ts";

export const sync = command({
  name: "sync",
  operands: "[REMOTE]",
  summary: "Fetch and push reviews, and say what is new",
  description:
    "Each review goes to the remote that it came from, or where its branch is pushed. With `REMOTE`, all go there. It needs no `setup`, pushes only this clone's own refs, and never forces. On a terminal it asks before it first sends the review of a branch that is not pushed. `--no-verify` skips the `pre-push` hook.",
  examples: ["git review sync --dry-run", "git review sync upstream --review topic"],
  options: {
    review: {
      type: "string",
      value: "ID|BRANCH",
      describe: "Send only this review, even if it was deleted from the remote",
    },
    "dry-run": {
      type: "boolean",
      alias: "n",
      describe: "Say what would be sent and where, and change nothing",
    },
    yes: { type: "boolean", alias: "y", describe: "Do not ask about branches that are not pushed" },
    verify: { type: "boolean", hidden: true, describe: "Run the pre-push hook" },
  },
  async run({ operands: [remote], review, "dry-run": dryRun, yes, verify }, console) {
    const [{ syncReviews }, { disclosure, drawSync }] = await Promise.all([
      import("../../../actions/sync.ts"),
      import("../views/sync.ts"),
    ]);
    const ask = async (traffic: Traffic) =>
      (await import("../input.ts")).confirm(`${disclosure(traffic)}.\nSend review ${traffic.id}?`);
    const synced = await syncReviews({
      ...console.actionOptions,
      remote,
      review,
      dryRun,
      verify,
      confirm: !yes && !console.json && isatty(0) && isatty(2) ? ask : undefined,
      onProgress: console.progress,
    });
    console.print(synced, drawSync);
  },
});
