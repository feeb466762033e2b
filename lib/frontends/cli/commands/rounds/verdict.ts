import type { Verdict } from "../../../../core/review/event.ts";
import { doneLabel } from "../../../../core/text/labels.ts";
import { shortId } from "../../../../core/text/wording.ts";
import { command } from "../../command.ts";
import { withGivenText } from "../../message.ts";
import { TEXT, writeOptions, WRITING } from "../../options.ts";

function verdict(name: Verdict, summary: string, description: string) {
  return command({
    name,
    summary,
    description,
    options: { ...TEXT, ...WRITING },
    async run(args, console) {
      const { giveVerdict } = await import("../../../../actions/verdict.ts");
      const given = await withGivenText(args, (body) =>
        giveVerdict(name, { ...writeOptions(args, console), body }),
      );
      console.print(given, ({ review, changed, head }) => [
        `You ${changed ? "" : "already "}${doneLabel({ type: name }, `review ${review.id}`)}${head === null ? "" : ` at ${shortId(head)}`}`,
      ]);
    },
  });
}

export const approve = verdict(
  "approve",
  "Approve the change as it is",
  "A verdict is on the content of the committed change, and replaces your earlier one. A clean rebase, a squash or a reworded message keeps it, and any edit lapses it.",
);
export const requestChanges = verdict(
  "request-changes",
  "Ask for changes before it goes in",
  "It lapses as an approval does, except that under a policy it outlasts edits.",
);
