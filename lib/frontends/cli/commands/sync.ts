import { isatty } from "node:tty";
import type { Traffic } from "../../../engine/sync/traffic.ts";
import { command } from "../command.ts";
import { namedOnce } from "../options.ts";

export const sync = command({
  name: "sync",
  operands: "[REMOTE]",
  summary: "Fetch and push reviews, and say what is new",
  description:
    "Each review goes to the remote that it came from, or where its branch is pushed. With `REMOTE`, all go there. It needs no `setup`, pushes only this clone's own refs, and never forces.",
  examples: ["git review sync --dry-run", "git review sync upstream --review topic"],
  options: {
    review: {
      type: "string",
      value: "ID|BRANCH",
      describe: "Send only this review, even if it was deleted from the remote",
    },
    remote: { type: "string", value: "REMOTE", describe: "The same as the operand" },
    "dry-run": {
      type: "boolean",
      alias: "n",
      describe: "Say what would be sent and where, and change nothing",
    },
    yes: { type: "boolean", alias: "y", describe: "Do not ask about branches that are not pushed" },
    verify: { type: "boolean", negated: true, describe: "Skip the pre-push hook" },
  },
  async run(args, console) {
    const { review, "dry-run": dryRun, yes, verify } = args;
    const remote = namedOnce("remote", args.operands, args.remote);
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
