import { command } from "../command.ts";
import { withIndexOptions } from "./team/indexing.ts";

export const list = command({
  name: "list",
  summary: "List the reviews in this clone",
  description:
    "A review is marked as landed once its change is in the base branch: merged, squashed or rebased.",
  options: {
    all: { type: "boolean", alias: "a", describe: "Include closed reviews" },
    by: { type: "string", value: "PERSON", describe: "Only this person's changes" },
    reviewer: {
      type: "string",
      value: "PERSON",
      describe: "Only where this person was asked, or gave a verdict",
    },
    landed: { type: "boolean", describe: "Only what has landed" },
  },
  async run({ all, by, reviewer, landed }, console) {
    const [{ listReviews }, { drawList }] = await Promise.all([
      import("../../../actions/list.ts"),
      import("../views/list.ts"),
    ]);
    const listed = await withIndexOptions(console, (options) =>
      listReviews({ ...options, all, by, reviewer, landed }),
    );
    const filtered = (by ?? reviewer ?? landed) !== undefined;
    const noMatch = all ? "No reviews match" : "No open reviews match; --all has closed ones too";
    await console.page(listed, (result, look) =>
      drawList(result, look, filtered ? noMatch : undefined),
    );
  },
});
