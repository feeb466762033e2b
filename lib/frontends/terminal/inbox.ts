import type { InboxReview } from "../../actions/inbox.ts";
import { personName } from "../../core/team/people.ts";
import { INBOX_LABELS } from "../../core/text/labels.ts";
import type { Look } from "./look.ts";
import { safeLine, table } from "./text.ts";
import { firstLine } from "./thread.ts";

/** A line of the inbox, with the id of its review unless it is a heading. */
export interface InboxRow {
  text: string;
  id?: string;
}

export function drawInboxRows({ paint }: Look, reviews: readonly InboxReview[]): InboxRow[] {
  const lines = table(
    reviews.map(({ id, author, title, reasons }) => [
      paint.strong(id),
      author ? safeLine(personName(author)) : "",
      firstLine(title ?? "", 40),
      safeLine(reasons.map(({ message }) => message).join(", ")),
    ]),
  );
  return reviews.flatMap(({ id, group, yourTurn }, at) => {
    const row = { id, text: `  ${lines[at]}` };
    if (group === reviews[at - 1]?.group) return [row];
    const heading = { text: (yourTurn ? paint.caution : paint.faint)(INBOX_LABELS[group]) };
    return yourTurn ? [heading, row] : [{ text: "" }, heading, row];
  });
}
