import { command } from "../command.ts";

export const list = command({
  name: "list",
  summary: "List the reviews in this clone",
  description:
    "A review is marked as landed once its change is in the base branch: merged, squashed or rebased.",
  options: { all: { type: "boolean", alias: "a", describe: "Include closed reviews" } },
  async run({ all }, console) {
    const [{ listReviews }, { drawList }] = await Promise.all([
      import("../../../actions/list.ts"),
      import("../views/list.ts"),
    ]);
    await console.page(await listReviews({ ...console.actionOptions, all }), drawList);
  },
});
