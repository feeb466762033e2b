import { SEVERITIES } from "../../../../core/review/event.ts";
import { command } from "../../command.ts";
import { READING, readOptions, wholeNumber } from "../../options.ts";

export const check = command({
  name: "check",
  summary: "Exit with 1 unless the change may go in, for CI and hooks",
  description:
    "It fails while a severe note is open, even one that has lost its place, while changes are requested, or while too few approvals stand. An agent's approval does not count. Names are claims, not proof: whoever can push can approve in any name.",
  examples: ["git review sync && git review check --approvals 1"],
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
    ...READING,
  },
  async run(args, console) {
    const [{ checkReview }, { drawCheck }] = await Promise.all([
      import("../../../../actions/check.ts"),
      import("../../views/check.ts"),
    ]);
    const { severity, approvals } = args;
    const checked = await checkReview({ ...readOptions(args, console), severity, approvals });
    console.print(checked, drawCheck);
    return checked.ok ? 0 : 1;
  },
});
