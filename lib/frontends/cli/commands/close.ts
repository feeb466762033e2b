import type { Closed } from "../../../actions/close.ts";
import { plural, shortId } from "../../../core/text/wording.ts";
import { command } from "../command.ts";
import { withGivenText } from "../message.ts";
import { TEXT, writeOptions, WRITING } from "../options.ts";

export const close = command({
  name: "close",
  summary: "End a review",
  description:
    "It stays readable, and the branch's next note starts a new one. `git log --notes=reviews` shows its summary.",
  options: {
    landed: { type: "boolean", describe: "Close every review whose change has landed" },
    ...TEXT,
    ...WRITING,
  },
  async run(args, console) {
    const options = writeOptions(args, console);
    if (args.landed) {
      const { closeLanded } = await import("../../../actions/close-landed.ts");
      const closed = await withGivenText(args, (body) => closeLanded({ ...options, body }));
      return console.print(closed, ({ reviews }) =>
        reviews.length > 0 ? reviews.flatMap(drawClosed) : ["No open review has landed"],
      );
    }
    const { closeReview } = await import("../../../actions/close.ts");
    console.print(
      await withGivenText(args, (body) => closeReview({ ...options, body })),
      drawClosed,
    );
  },
});

function drawClosed({ review, changed, openNotes, gitNote }: Omit<Closed, "schema">): string[] {
  return [
    (changed ? `Closed review ${review.id}` : `Review ${review.id} is already closed`) +
      (openNotes > 0 ? `, with ${plural(openNotes, "note")} still open` : ""),
    ...(gitNote ? [`Its summary is on ${shortId(gitNote.commit)} (git log --notes=reviews)`] : []),
  ];
}
