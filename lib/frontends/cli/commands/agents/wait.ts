import { ReviewError } from "../../../../core/error.ts";
import { command } from "../../command.ts";
import { READING, readOptions, wholeNumber } from "../../options.ts";

function seconds(text: string): number {
  if (/^(\d+\.?\d*|\.\d+)$/.test(text)) return Number(text);
  throw new ReviewError("usage", `--timeout takes a number of seconds, not '${text}'`, {
    hint: "write it as 30 or 0.5",
  });
}

export const wait = command({
  name: "wait",
  summary: "Wait until a review is past a revision, and print what is new",
  description:
    "It wakes on a write in this clone and on a fetch, but does not fetch by itself. If the review is past the revision already, it returns at once. A branch with no review yet is at 0.\n\nWith `--for verdict` it wakes only when a person approves or requests changes, and `--revision` defaults to the present one.",
  examples: ["git review wait --revision 12 --timeout 600 --json"],
  options: {
    revision: {
      type: "string",
      value: "N",
      coerce: wholeNumber("revision"),
      describe: "The revision that was last seen",
    },
    for: {
      type: "string",
      value: "WHAT",
      choices: ["verdict"],
      describe: "What alone to wake on, from a person",
    },
    timeout: {
      type: "string",
      value: "SECONDS",
      coerce: seconds,
      describe: "Fail with `timeout` after this long",
    },
    "max-bytes": {
      type: "string",
      value: "N",
      coerce: wholeNumber("max-bytes"),
      describe: "Only count the events that do not fit in this much JSON",
    },
    ...READING,
  },
  async run(args, console) {
    const { revision, timeout, "max-bytes": maxBytes } = args;
    if (revision === undefined && !args.for) {
      throw new ReviewError("usage", "wait needs --revision", {
        hint: "give the one that `git review context` or your last write printed",
      });
    }
    const { waitForReview } = await import("../../../../actions/wait.ts");
    const options = { ...readOptions(args, console), for: args.for, timeout, maxBytes };
    const waited = await waitForReview(revision ?? null, options);
    if (console.json) return console.printJson(waited, 0);
    const { drawWaited } = await import("../../views/wait.ts");
    console.print(waited, drawWaited);
  },
});
