import { shortId } from "../../../../core/text/wording.ts";
import { safeLine } from "../../../terminal/text.ts";
import { command } from "../../command.ts";
import { namedOnce, READING } from "../../options.ts";

export const checkout = command({
  name: "checkout",
  operands: "[ID|BRANCH]",
  summary: "Fetch, and switch to a review's newest code",
  description:
    "It follows a force-push too. It refuses where that would drop a commit of yours or overwrite an edit, and sends nothing.",
  options: { review: READING.review },
  async run(args, console) {
    const review = namedOnce("review", args.operands, args.review);
    const { checkoutReview } = await import("../../../../actions/checkout.ts");
    const done = await checkoutReview({ ...console.actionOptions, review });
    console.print(done, ({ review: { id }, branch, head, movedFrom }) => [
      `${branch === null ? "Detached" : `On ${safeLine(branch)}`} at ${shortId(head)}, in review ${id}` +
        (movedFrom ? ` (it was at ${shortId(movedFrom)})` : ""),
    ]);
  },
});
