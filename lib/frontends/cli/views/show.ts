import { compareText, countBy, groupBy } from "../../../core/collections.ts";
import { STATUSES } from "../../../core/review/review.ts";
import { isPending } from "../../../core/review/status.ts";
import { lastPlace, type NoteView, SCHEMA, type Shown } from "../../../core/review/view.ts";
import { MESSAGE_PATH } from "../../../core/series/commit.ts";
import { STATUS_LABELS } from "../../../core/text/labels.ts";
import { drawNotedCode } from "../../terminal/excerpt.ts";
import { type Look, pathLabel } from "../../terminal/look.ts";
import { width } from "../../terminal/text.ts";
import { drawConversation, drawFolded, drawHeading, narrowed } from "../../terminal/thread.ts";
import { drawCommitHeading } from "./commits.ts";
import { counted } from "./counts.ts";
import { drawPlacement } from "./placement.ts";
import { drawNoReview, drawReviewHeading } from "./review.ts";
import { drawRule } from "./rule.ts";

export interface ShowRequest {
  /** The operands. A note that one of them names is drawn in full. */
  named: readonly string[];
  filtered: boolean;
  unfold: boolean;
  /** `--review`, which the commands that we suggest must repeat. */
  review: string | undefined;
}

/** Lines are made as they are written, so that those of a large review are never all in memory. */
export function* drawShown(
  look: Look,
  { review, notes, hint, commit, stack }: Shown,
  request: ShowRequest,
): Generator<string> {
  if (!review) return yield* drawNoReview(look, hint);
  if (stack) {
    for (const [at, it] of stack.entries()) {
      if (at > 0) yield "";
      yield* drawShown(look, { schema: SCHEMA, ...it }, { ...request, review: it.review?.id });
    }
    return;
  }
  const counts = counted(
    countBy(
      STATUSES,
      notes.map(({ status }) => status),
    ),
    STATUS_LABELS,
  );
  const files = [
    ...groupBy(notes, (note) => lastPlace(note)?.path ?? (note.message ? MESSAGE_PATH : "")),
  ];
  const scope = request.review === undefined ? "" : ` --review ${review.id}`;
  yield* drawReviewHeading(look, review);
  if (commit) yield drawCommitHeading(look, commit);
  yield counts || (request.filtered ? "No notes match" : "No notes yet");
  for (const [path, threads] of files.sort(([a], [b]) => compareText(a, b)))
    yield* drawFile(look, path, threads, request, scope);
}

function* drawFile(
  look: Look,
  path: string,
  notes: NoteView[],
  { named, unfold }: ShowRequest,
  scope: string,
): Generator<string> {
  const { paint } = look;
  const name = path === "" ? "Whole review" : pathLabel(look, path);
  yield `\n${drawRule(look, paint.strong(name), width(name))}`;
  let afterFolded = false;
  for (const note of notes.toSorted((a, b) => position(a) - position(b))) {
    const isNamed = named.some((text) => note.id.startsWith(text.toLowerCase()));
    const folded = !isPending(note) && !unfold && !isNamed;
    if (!(folded && afterFolded)) yield "";
    yield folded ? drawFolded(look, note) : drawThread(look, note, isNamed, scope);
    afterFolded = folded;
  }
}

/** A note's rank in its file: those on the file first, then those on lines, then those with no place. */
function position({ anchor }: NoteView): number {
  return anchor?.current === null ? Number.MAX_SAFE_INTEGER : (anchor?.current.start ?? 0);
}

function drawThread(look: Look, note: NoteView, inFull: boolean, scope: string): string {
  const inner = narrowed(look, 2);
  const noted = note.anchor ?? note.message;
  const code = noted ? drawNotedCode(inner, noted, inFull) : [];
  const body = code.concat(
    code.length > 0 ? "" : [],
    drawConversation(inner, note, inFull),
    drawPlacement(inner, note, inFull, scope),
  );
  return body.reduce(
    (text, line) => text + (line === "" ? "\n" : `\n  ${line}`),
    drawHeading(look, note),
  );
}
