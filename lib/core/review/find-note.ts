import { ReviewError } from "../error.ts";
import { action, option, phrase } from "../text/phrase.ts";
import { shortId } from "../text/wording.ts";
import type { Note, Reply, Review } from "./review.ts";

export interface FoundComment {
  note: Note;
  /** Set if the id was that of one of the note's replies. */
  reply: Reply | undefined;
}

/** Every note or reply whose id starts with `prefix`. Notes hide replies. */
function matchComments(review: Review, prefix: string): FoundComment[] {
  const wanted = prefix.toLowerCase();
  const matches = ({ id }: { id: string }) => wanted !== "" && id.startsWith(wanted);
  const notes = review.notes.filter(matches);
  if (notes.length > 0) return notes.map((note) => ({ note, reply: undefined }));
  return review.notes.flatMap((note) =>
    note.replies.filter(matches).map((reply) => ({ note, reply })),
  );
}

export function findComment(review: Review, prefix: string): FoundComment {
  const found = matchComments(review, prefix);
  const [first] = found;
  if (first && found.length === 1) return first;
  if (!first) {
    throw new ReviewError("note_not_found", `review ${review.id} has no note '${prefix}'`, {
      hint: phrase`${action("show")} lists the notes with their ids; pass ${option("review")} for another review`,
    });
  }
  const some = found.slice(0, 5).map(({ note, reply }) => shortId((reply ?? note).id));
  throw new ReviewError(
    "note_not_found",
    `'${prefix}' is the start of ${found.length} notes' ids`,
    {
      hint: `type more of the id: ${some.join(", ")}${found.length > some.length ? ", …" : ""}`,
    },
  );
}

/** The thread that `prefix` names, by the id of its note or of any reply. */
export function findNote(review: Review, prefix: string): Note {
  return findComment(review, prefix).note;
}
