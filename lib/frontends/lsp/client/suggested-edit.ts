import type { TextEdit } from "vscode-languageserver";
import { ReviewError } from "../../../core/error.ts";
import { suggestionsOf } from "../../../core/review/suggestion.ts";
import { shortId } from "../../../core/text/wording.ts";
import { outdated, placeSuggestion } from "../../../engine/rounds/apply.ts";
import { suggestionEdit } from "../suggestion-edit.ts";
import type { TreeFile } from "../work-trees.ts";

/** A comment's suggestion as an edit of `shown`, the editor's text of its file. */
export async function editSuggestedBy(
  { tree, path }: TreeFile,
  id: string,
  shown: string,
): Promise<TextEdit> {
  const { notes } = await tree.threads();
  const note = notes.find((it) => it.id === id || it.replies.some((reply) => reply.id === id));
  const comment = note?.replies.find((reply) => reply.id === id) ?? note;
  const [suggested] = comment ? suggestionsOf(comment) : [];
  if (!note || !comment || suggested === undefined)
    throw new ReviewError("note_not_found", `this review has no suggestion ${shortId(id)}`);
  const suggestion = placeSuggestion(note, comment, suggested);
  if (suggestion.path !== path) throw outdated(id, `its code is in ${suggestion.path} now`);
  return suggestionEdit(suggestion, shown);
}
