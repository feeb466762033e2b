import { addNote } from "../../../actions/add.ts";
import { wordsOf } from "../../../actions/drafts.ts";
import { replyToNote } from "../../../actions/reply.ts";
import { digestOf } from "../../../core/digest.ts";
import { ReviewError } from "../../../core/error.ts";
import { placeName, shortId } from "../../../core/text/wording.ts";
import { checkNoteLines, followLines } from "../note-lines.ts";
import type { WorkTree } from "../work-tree.ts";
import type { DraftFile } from "./folder.ts";

/** Writes a draft into its review, and says what it became. */
export async function sendDraftFile(tree: WorkTree, draft: DraftFile): Promise<string> {
  const { name, text, record } = draft;
  const { target, review } = record;
  const fields = draft.fields();
  if (text === "") throw new ReviewError("invalid_input", "there is no text above the line");
  // Two editors may watch one draft, and a server may end between writing and recording that it has.
  const key = `editor-${digestOf(name, text).slice(0, 16)}`;
  if (target.type === "reply") {
    await tree.write((options) => replyToNote(target.note, text, { ...options, review, key }));
    return `replied to ${shortId(target.note)}`;
  }
  const { path, start, end, chosenIn } = target;
  return tree.write(async (options) => {
    const hint = "select the lines that it is about, and take the code action that moves the draft";
    const lines = followLines(path, { start, end }, chosenIn, tree.textOf(path) ?? "");
    if (!lines)
      throw new ReviewError("revision_conflict", `${placeName(target)} has changed since`, {
        hint,
      });
    if ((await checkNoteLines({ tree, path }, lines, options)) !== review) {
      throw new ReviewError("revision_conflict", `it was begun in another review, ${review}`, {
        hint: `switch back, or ${hint}`,
      });
    }
    const place = { path, side: "new", ...lines } as const;
    const { notes } = await addNote(
      { ...place, ...wordsOf(text, { place }), ...fields, key },
      options,
    );
    return `added ${shortId(notes[0]?.id ?? "")} on ${placeName(place)}`;
  });
}
