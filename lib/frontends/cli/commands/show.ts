import { ANCHOR_STATES } from "../../../core/anchor/anchor.ts";
import { command } from "../command.ts";
import { FILTERING, ON_COMMIT, READING, readOptions } from "../options.ts";

export const show = command({
  name: "show",
  operands: "[NOTE|PATH...]",
  summary: "Read the threads, each with its code where that is now",
  description:
    "Settled threads fold to one line, unless they are named or asked for by `--status`. A note that is named comes with its whole history.",
  examples: ["git review show lib/ --status open --severity high"],
  options: {
    ...FILTERING,
    state: {
      type: "string",
      array: true,
      value: "STATE",
      choices: ANCHOR_STATES,
      describe: "Only notes whose place is",
    },
    all: { type: "boolean", alias: "a", describe: "Unfold settled threads" },
    stack: { type: "boolean", describe: "Every review of the stack, the lowest first" },
    ...ON_COMMIT,
    ...READING,
  },
  async run(args, console) {
    const { showReview } = await import("../../../actions/show.ts");
    const { operands: only, status, severity, state } = args;
    const shown = await showReview({
      ...readOptions(args, console),
      only,
      status,
      severity,
      state,
      commit: args.commit,
      stack: args.stack,
    });
    if (console.json) return console.printJson(shown);
    const { drawShown } = await import("../views/show.ts");
    const filtered = only.length > 0 || [status, severity, state].some(Boolean);
    await console.page(shown, (it, look) =>
      drawShown(look, it, {
        named: only,
        filtered,
        unfold: Boolean(args.all ?? status),
        review: args.review,
      }),
    );
  },
});
