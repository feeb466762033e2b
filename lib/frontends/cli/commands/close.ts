import { plural, shortId } from "../../../core/text/wording.ts";
import { command } from "../command.ts";
import { withGivenText } from "../message.ts";
import { TEXT, writeOptions, WRITING } from "../options.ts";

export const close = command({
  name: "close",
  summary: "End a review",
  description:
    "It stays readable, and the branch's next note starts a new one. A note that someone adds meanwhile opens it again. The reviewed commit gets a summary as a git note, which `git log --notes=reviews` shows.",
  options: { ...TEXT, ...WRITING },
  async run(args, console) {
    const { closeReview } = await import("../../../actions/close.ts");
    const closed = await withGivenText(args, (body) =>
      closeReview({ ...writeOptions(args, console), body }),
    );
    console.print(closed, ({ review, changed, openNotes, gitNote }) => [
      (changed ? `Closed review ${review.id}` : `Review ${review.id} is already closed`) +
        (openNotes > 0 ? `, with ${plural(openNotes, "note")} still open` : ""),
      ...(gitNote
        ? [`Its summary is on ${shortId(gitNote.commit)} (git log --notes=reviews)`]
        : []),
    ]);
  },
});
