import { plural } from "../../../../core/text/wording.ts";
import { safeLine } from "../../../terminal/text.ts";
import { command } from "../../command.ts";
import { namedOnce, writeOptions, WRITING } from "../../options.ts";
import { PULL_REQUEST } from "./options.ts";

export const pull = command({
  name: "pull",
  operands: "[NUMBER|URL|BRANCH]",
  summary: "Bring a pull request's threads into the review",
  description: "Nothing is added twice, and what `post` sent does not come back.",
  examples: ["git review pull", "git review pull --pr 42"],
  options: { ...PULL_REQUEST, ...WRITING },
  async run(args, console) {
    const { pullReview } = await import("../../../../actions/pull.ts");
    const pulled = await pullReview({
      ...writeOptions(args, console),
      pr: namedOnce("pull request", args.operands, args.pr),
      repo: args.repo,
    });
    console.print(pulled, ({ added, review, pullRequest }, { paint }) => {
      const said = [
        plural(added.notes, "note"),
        plural(added.replies, "reply", "replies"),
        plural(added.edits, "edit"),
        plural(added.decisions, "decision"),
        plural(added.verdicts, "verdict"),
      ].filter((amount) => !amount.startsWith("0"));
      const url = safeLine(pullRequest.url);
      return said.length === 0
        ? [`Nothing new in ${url}`]
        : [`Pulled ${said.join(", ")} from ${url} into review ${paint.strong(review.id)}`];
    });
  },
});
