import { command } from "../command.ts";

export const setup = command({
  name: "setup",
  summary: "Install the post-rewrite hook, and fetch reviews with every git fetch",
  description: "A hook that is already there keeps running.",
  options: {
    remove: { type: "boolean", describe: "Undo the set-up; reviews are kept" },
    force: { type: "boolean", describe: "Change a tracked or shared hook too" },
    server: {
      type: "boolean",
      describe: "In a bare repository, install the hook that enforces review on protected branches",
    },
  },
  async run({ remove, force, server }, console) {
    const [{ setUp }, { drawServerSetup, drawSetup }] = await Promise.all([
      import("../../../actions/setup.ts"),
      import("../views/setup.ts"),
    ]);
    console.print(await setUp({ ...console.actionOptions, remove, force, server }), (result) =>
      (server ? drawServerSetup : drawSetup)(result, Boolean(remove)),
    );
  },
});
