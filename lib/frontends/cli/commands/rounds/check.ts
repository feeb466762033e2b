import { SEVERITIES } from "../../../../core/review/event.ts";
import { command } from "../../command.ts";
import { READING, readOptions, wholeNumber } from "../../options.ts";

export const BASE = {
  type: "string",
  value: "REF",
  describe: "The branch that the change is for, whose policy applies",
} as const;

export const check = command({
  name: "check",
  summary: "Exit with 1 unless the change may go in, for CI and hooks",
  description:
    "It fails on a severe open note, a request for changes, an unreadable event or too few approvals. The target's `.reviewconfig` applies, and the options can only tighten it. Unless it names signers, whoever can push can approve in any name.",
  examples: [
    "git review sync && git review check --approvals 1",
    "git review check --head HEAD --base origin/main",
  ],
  options: {
    severity: {
      type: "string",
      value: "LEVEL",
      choices: SEVERITIES,
      describe: "The least severity of an open note that blocks (default high)",
    },
    approvals: {
      type: "string",
      value: "N",
      coerce: wholeNumber("approvals"),
      describe: "How many people must have approved (default 0)",
    },
    head: { type: "string", value: "COMMIT|REF", describe: "The commit to judge" },
    base: BASE,
    stack: { type: "boolean", describe: "Each review below this one must pass too" },
    ...READING,
  },
  async run(args, console) {
    const [{ checkReview }, { drawCheck }] = await Promise.all([
      import("../../../../actions/check.ts"),
      import("../../views/check.ts"),
    ]);
    const { severity, approvals, head, base } = args;
    const checked = await checkReview({
      ...readOptions(args, console),
      severity,
      approvals,
      head,
      base,
      stack: args.stack,
    });
    console.print(checked, drawCheck);
    return checked.ok ? 0 : 1;
  },
});
