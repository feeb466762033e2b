import type { TextEdit } from "vscode-languageserver";
import { showReview } from "../../../actions/show.ts";
import { splitLines, withoutMark } from "../../../core/changeset/content.ts";
import { ReviewError } from "../../../core/error.ts";
import { suggestionsOf } from "../../../core/review/suggestion.ts";
import { action, phrase } from "../../../core/text/phrase.ts";
import { hasRawBytes } from "../../../core/text/raw-bytes.ts";
import { shortId } from "../../../core/text/wording.ts";
import type { ReadOptions } from "../../../engine/options.ts";
import { isThere, outdated, placeSuggestion } from "../../../engine/rounds/apply.ts";

/** A comment's suggestion as an edit of `shown`, the editor's text of its file. */
export async function suggestionEdit(
  id: string,
  shown: string,
  options: ReadOptions,
): Promise<TextEdit> {
  const { notes } = await showReview(options);
  const note = notes.find((it) => it.id === id || it.replies.some((reply) => reply.id === id));
  const comment = note?.replies.find((reply) => reply.id === id) ?? note;
  const [suggested] = comment ? suggestionsOf(comment) : [];
  if (!note || !comment || suggested === undefined)
    throw new ReviewError("note_not_found", `${shortId(id)} no longer holds a suggestion`);
  const placed = placeSuggestion(note, comment, suggested);
  const { start, end, replaces } = placed;
  const lines = splitLines(shown);
  if (hasRawBytes(replaces + suggested)) {
    throw new ReviewError("invalid_input", "these lines are not UTF-8", {
      hint: phrase`${action("apply", shortId(id))} writes their bytes`,
    });
  }
  if (lines.slice(start - 1, end).join("\n") !== withoutMark(replaces))
    throw outdated(id, "the editor has other lines there");
  if (isThere(lines, placed) && splitLines(suggested).length > end - start)
    throw new ReviewError("invalid_input", "the suggested lines are there already");
  const added = splitLines(withoutMark(suggested));
  const from = { line: start - 1, character: 0 };
  // The last line end is left alone, unless the lines go and take theirs with them.
  const to =
    added.length === 0
      ? { line: end, character: 0 }
      : { line: end - 1, character: lines[end - 1]?.length ?? 0 };
  return { range: { start: from, end: to }, newText: added.join("\n") };
}
