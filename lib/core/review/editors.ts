// Anyone may edit a comment, and it stays under its author's name. So whoever else did is named beside it.
import type { Note, Reply } from "./review.ts";
import { type Speaker, speakerKey } from "./speaker.ts";

/** Records that someone changed a comment's words, unless it is their own. */
export function addEditor(comment: Reply, { author, provenance }: Speaker): void {
  const [editor, known] = [{ author, provenance }, comment.editedBy ?? []];
  if (![comment, ...known].some((it) => speakerKey(it) === speakerKey(editor)))
    comment.editedBy = [...known, editor];
}

/** "edited by Reviewer", or null if the words are all its author's. */
export function editorsLabel(
  { editedBy = [] }: Pick<Reply, "editedBy">,
  nameOf: (editor: Speaker) => string,
): string | null {
  return editedBy.length > 0 ? `edited by ${editedBy.map(nameOf).join(" and ")}` : null;
}

/** As `editorsLabel`, but "edited" where only its author has changed it. */
export function editedLabel(
  note: Pick<Note, "id" | "events">,
  comment: Reply,
  nameOf: (editor: Speaker) => string,
): string | null {
  const isEdited = note.events.some(
    ({ type, reply = note.id, body }) => type === "edit" && body !== null && reply === comment.id,
  );
  return editorsLabel(comment, nameOf) ?? (isEdited ? "edited" : null);
}
