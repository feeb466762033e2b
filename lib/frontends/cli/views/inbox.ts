import type { Inbox } from "../../../actions/inbox.ts";
import { plural } from "../../../core/text/wording.ts";
import { drawInboxRows } from "../../terminal/inbox.ts";
import type { Look } from "../../terminal/look.ts";
import { drawHint } from "./review.ts";

export function drawInbox({ reviews, others, hint }: Inbox, look: Look): string[] {
  const rest = `${plural(others, "other review is", "other reviews are")} open (git review list)`;
  return [
    ...(reviews.some(({ yourTurn }) => yourTurn) ? [] : ["Nothing awaits you"]),
    ...drawInboxRows(look, reviews).map(({ text }) => text),
    ...(others > 0 ? ["", look.paint.faint(rest)] : []),
    ...drawHint(look, hint),
  ];
}
