import type { Deleted } from "../../../actions/delete.ts";
import { eventsLabel } from "../../../core/text/labels.ts";
import { safeLine } from "../../terminal/text.ts";
import { command } from "../command.ts";
import { namedOnce, writeOptions, WRITING } from "../options.ts";

const CANNOT_RECALL =
  "What was shared cannot be recalled: any clone that has the review can push it again.";

export const deleteCommand = command({
  name: "delete",
  operands: "[ID|BRANCH]",
  summary: "Remove a review from this clone, or from a remote too",
  description: CANNOT_RECALL,
  options: {
    remote: {
      type: "string",
      value: "REMOTE",
      describe: "Remove everyone's refs for it from this remote too",
    },
    yes: { type: "boolean", alias: "y", describe: "Do not ask first" },
    ...WRITING,
  },
  async run(args, console) {
    const [{ deleteReview }, input] = await Promise.all([
      import("../../../actions/delete.ts"),
      import("../input.ts"),
    ]);
    const { remote, yes } = args;
    const review = namedOnce("review", args.operands, args.review);
    const where = remote === undefined ? "this clone" : `this clone and from ${safeLine(remote)}`;
    const confirm = yes
      ? undefined
      : (id: string, unsent: Deleted["unsent"]) =>
          input.confirm(`Delete review ${id} from ${where}${lost(unsent)}?`);
    const deleted = await deleteReview({ ...writeOptions(args, console), review, remote, confirm });
    console.print(deleted, ({ review: { id }, unsent }) => [
      `Deleted review ${id} from ${where}${lost(unsent)}`,
      CANNOT_RECALL,
    ]);
  },
});

function lost(unsent: Deleted["unsent"]): string {
  return Object.keys(unsent).length > 0 ? `, with what is unsent: ${eventsLabel(unsent)}` : "";
}
