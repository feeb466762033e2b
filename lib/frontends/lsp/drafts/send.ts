import { addNote } from "../../../actions/add.ts";
import { wordsOf } from "../../../actions/drafts.ts";
import { editNote } from "../../../actions/edit.ts";
import { replyToNote } from "../../../actions/reply.ts";
import { showReview } from "../../../actions/show.ts";
import { digestOf } from "../../../core/digest.ts";
import { ReviewError } from "../../../core/error.ts";
import { placeName, shortId } from "../../../core/text/wording.ts";
import { checkNoteLines, checkSameReview, followLines } from "../note-lines.ts";
import type { WorkTree } from "../work-tree.ts";
import type { DraftFile } from "./folder.ts";

/** Writes a draft into its review, and says which comment it became. */
export async function sendDraftFile(
  tree: WorkTree,
  draft: DraftFile,
): Promise<{ comment: string | undefined; said: string }> {
  const { name, text, record } = draft;
  const { target, review, comment } = record;
  const fields = draft.fields();
  if (text === "") throw new ReviewError("invalid_input", "there is no text above the line");
  if (comment) {
    const place = target.type === "note" && ({ ...target, side: "new" } as const);
    const edit = place ? { ...wordsOf(text, { place }), ...fields } : { body: text };
    await tree.write((options) => editNote(comment, edit, { ...options, review }));
    return { comment, said: `corrected ${shortId(comment)}` };
  }
  // Two editors may watch one draft, and a server may end between writing and recording that it has.
  const key = `editor-${digestOf(name, text).slice(0, 16)}`;
  if (target.type === "reply") {
    return tree.write(async (options) => {
      await replyToNote(target.note, text, { ...options, review, key });
      const { notes } = await showReview({ ...options, review });
      const { replies = [] } = notes.find(({ id }) => id === target.note) ?? {};
      const reply = replies.findLast(({ body }) => body === text);
      return { comment: reply?.id, said: `replied to ${shortId(target.note)}` };
    });
  }
  const { path, start, end, chosenIn } = target;
  return tree.write(async (options) => {
    await checkSameReview(review, options);
    const hint = "move the draft with a code action";
    const lines = followLines(path, { start, end }, chosenIn, tree.textOf(path) ?? "");
    if (!lines)
      throw new ReviewError("revision_conflict", `${placeName(target)} has changed since`, {
        hint,
      });
    await checkNoteLines({ tree, path }, lines, options);
    const place = { path, side: "new", ...lines } as const;
    const { notes } = await addNote(
      { ...place, ...wordsOf(text, { place }), ...fields, key },
      options,
    );
    const added = notes[0]?.id;
    return { comment: added, said: `added ${shortId(added ?? "")} on ${placeName(place)}` };
  });
}
