import { type Anchor, samePlace } from "../../core/anchor/anchor.ts";
import { groupBy } from "../../core/collections.ts";
import type { Importer } from "../../core/import/add-thread.ts";
import type { Incoming, IncomingThread } from "../../core/import/incoming.ts";
import { patchKey } from "../../core/import/patch-key.ts";
import { once } from "../../core/memoize.ts";
import { commentId } from "../../core/review/ids.ts";
import type { NoteView } from "../../core/review/view.ts";
import { action, option, phrase } from "../../core/text/phrase.ts";
import { placeName, shortId } from "../../core/text/wording.ts";
import type { OpenReview } from "../open/open-review.ts";

/**
 * Names the comments whose lines were changed in a leanreview file. They are not moved, as an export
 * does not record where its notes were, so that a move can only be inferred.
 */
export async function warnOfMoves(
  open: OpenReview,
  importer: Importer,
  { format, patch }: Incoming,
  matches: ReadonlyMap<IncomingThread, NoteView>,
  anchorOf: (thread: IncomingThread) => Anchor | null,
): Promise<void> {
  if (format !== "leanreview" || !patch) return;
  const placings = groupBy(
    (open.review?.events ?? []).filter((it) => it.type === "note" || it.type === "move"),
    (it) => (it.type === "move" ? it.note : commentId(open.id, it)),
  );
  const isTodays = once(async () => patchKey(await open.code.files()) === patchKey(patch.files));
  for (const [thread, note] of matches) {
    const anchor = anchorOf(thread);
    if (!thread.place || !anchor || thread.unplaced) continue;
    const place = { ...thread.place, path: anchor.path };
    const had = (placings.get(note.id) ?? []).flatMap((it) => it.anchor ?? []);
    if ([note.anchor?.current ?? null, ...had].some((it) => samePlace(it, place))) continue;
    // Once the code or the note has moved here, only the text tells where the note was.
    const isCut = anchor.end !== place.end;
    const showsItsLines = [thread.snippet, ...had.map(({ text }) => text)].some((text) =>
      isCut ? text?.startsWith(anchor.text ?? "") : (text ?? "") === (anchor.text ?? ""),
    );
    if (showsItsLines && (had.length > 1 || !(await isTodays()))) continue;
    const id = shortId(note.id);
    // The file's numbers are of no use to a command if the code has changed since.
    const side = place.side === "old" ? [option("side", "old")] : [];
    const target = (await isTodays()) ? [placeName(place), ...side] : ["PATH:LINE"];
    importer.warn(
      phrase`${thread.item} is now on ${placeName(place)}, but note ${id} stays where it is; to move it, use ${action("move", id, ...target)}`,
    );
  }
}
