import type { Traffic } from "../../../actions/sync.ts";
import { plural } from "../../../core/text/wording.ts";
import { safeLine } from "../../terminal/text.ts";
import { command } from "../command.ts";

export const sync = command({
  name: "sync",
  operands: "[REMOTE]",
  summary: "Fetch and push reviews, and say what is new",
  description:
    "It needs no `setup`, pushes only this clone's own refs, and never forces. `--no-verify` skips the `pre-push` hook.",
  options: { verify: { type: "boolean", hidden: true, describe: "Run the pre-push hook" } },
  async run({ operands: [remote], verify }, console) {
    const { syncReviews } = await import("../../../actions/sync.ts");
    const synced = await syncReviews({
      ...console.actionOptions,
      remote,
      verify,
      onProgress: console.progress,
    });
    console.print(synced, ({ received, sent }) => {
      const name = safeLine(synced.remote);
      const lines = [
        ...received.map(
          (traffic) => `Received ${describe(traffic)} from ${name} in review ${traffic.id}`,
        ),
        ...sent.map((traffic) => `Sent ${describe(traffic)} to ${name} in review ${traffic.id}`),
      ];
      return lines.length > 0 ? lines : [`Reviews are up to date with ${name}`];
    });
  },
});

function describe({ notes, replies, events }: Traffic): string {
  const said = [
    notes > 0 ? plural(notes, "note") : "",
    replies > 0 ? plural(replies, "reply", "replies") : "",
  ].filter(Boolean);
  return said.length > 0 ? said.join(" and ") : plural(events, "update");
}
