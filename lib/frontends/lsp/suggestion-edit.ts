import type { TextEdit } from "vscode-languageserver";
import { commonEnds } from "../../core/anchor/diff.ts";
import type { PlacedSuggestion } from "../../engine/rounds/apply.ts";
import { rewriteStored } from "../../engine/rounds/rewrite.ts";

/** A suggestion as an edit of `shown`, the editor's text of its file. Throws if it does not fit that. */
export function suggestionEdit(suggestion: PlacedSuggestion, shown: string): TextEdit {
  // As if done, so that one which only adds lines is not applied again before the file is saved.
  const after = rewriteStored(suggestion.path, Buffer.from(shown), [{ ...suggestion, done: true }]);
  return editBetween(shown, after.toString());
}

/** The one edit of whole lines that makes `after` of `before`. */
function editBetween(before: string, after: string): TextEdit {
  const [old = [], now = []] = [before, after].map((text) => text.split(/(?<=\n)/));
  const ends = commonEnds(old, now);
  const { head } = ends;
  const tail = Math.min(ends.tail, Math.min(old.length, now.length) - head);
  const last = old.at(-1) ?? "";
  const isToOpenEnd = tail === 0 && !last.endsWith("\n");
  return {
    range: {
      start: { line: head, character: 0 },
      end: isToOpenEnd
        ? { line: old.length - 1, character: last.length }
        : { line: old.length - tail, character: 0 },
    },
    newText: now.slice(head, now.length - tail).join(""),
  };
}
