import type { Searched } from "../../../actions/search.ts";
import { groupBy } from "../../../core/collections.ts";
import type { PastThread, PastThreads } from "../../../core/team/past.ts";
import { plural, shortId } from "../../../core/text/wording.ts";
import { drawNotedCode } from "../../terminal/excerpt.ts";
import type { Look } from "../../terminal/look.ts";
import { safeLine } from "../../terminal/text.ts";
import {
  drawConversation,
  drawHeading,
  firstLine,
  indent,
  narrowed,
} from "../../terminal/thread.ts";
import { drawHint } from "./review.ts";

export function* drawBlamed({ notes, unplaced = 0, hint }: PastThreads, look: Look, path: string) {
  yield notes.length > 0 ? plural(notes.length, "thread") : "No review has a thread on this code";
  yield* drawThreads(look, notes);
  if (unplaced > 0) {
    const others = plural(unplaced, "other thread is", "other threads are");
    yield look.paint.faint(
      `\n${others} unplaced in this file now (git review search --path ${safeLine(path)})`,
    );
  }
  yield* drawHint(look, hint);
}

export function* drawSearched({ notes, total, hint }: Searched, look: Look) {
  const some = notes.length < total ? `${notes.length} of ` : "";
  yield total > 0 ? some + plural(total, "thread") : "No thread matches";
  yield* drawThreads(look, notes);
  yield* drawHint(look, hint);
}

function* drawThreads(look: Look, notes: readonly PastThread[]): Generator<string> {
  const inner = narrowed(look, 2);
  for (const threads of groupBy(notes, ({ review }) => review).values()) {
    for (const [at, note] of threads.entries()) {
      if (at === 0) yield `\n${drawOutcome(look, note)}`;
      const code = note.anchor ? drawNotedCode(inner, note.anchor, false) : [];
      yield `\n${drawHeading(look, note)}`;
      yield* indent([...code, ...(code.length > 0 ? [""] : []), ...drawConversation(inner, note)]);
    }
  }
}

function drawOutcome(
  { paint }: Look,
  { review, title, outcome, landedCommit }: PastThread,
): string {
  const end = landedCommit ? `landed in ${paint.id(shortId(landedCommit))}` : outcome;
  return `${paint.strong(`Review ${review}`)}, ${end}${title ? `: ${firstLine(title, 60)}` : ""}`;
}
