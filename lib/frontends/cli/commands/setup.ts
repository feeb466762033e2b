import { command } from "../command.ts";

export const setup = command({
  name: "setup",
  summary: "Install the post-rewrite hook, and fetch reviews with every git fetch",
  description:
    "A hook that is already there keeps running. A hooks folder that is tracked, or shared with other repositories, is left alone unless `--force` is given.",
  options: {
    remove: { type: "boolean", describe: "Undo the set-up; reviews are kept" },
    force: { type: "boolean", describe: "Change a tracked or shared hook too" },
  },
  async run({ remove, force }, console) {
    const [{ setUp }, { drawSetup }] = await Promise.all([
      import("../../../actions/setup.ts"),
      import("../views/setup.ts"),
    ]);
    console.print(await setUp({ ...console.actionOptions, remove, force }), (result) =>
      drawSetup(result, Boolean(remove)),
    );
  },
});
