import type { Side } from "../../core/changeset/changeset.ts";
import type { Note } from "../../core/review/review.ts";
import { suggestionIn } from "../../core/review/suggestion.ts";
import { findFences } from "../../core/text/fences.ts";
import { suggestionBlock } from "../text/markdown.ts";

type Worded = Pick<Note, "body" | "suggestion">;

/** A note's text for tools that have no field for a suggestion, only the fenced block. */
export function joinSuggestion({ body, suggestion }: Worded): string {
  if (suggestion === null) return body;
  const block = suggestionBlock(suggestion.replaceAll("\r\n", "\n"));
  return body.trim() === "" ? block : `${body.trimEnd()}\n\n${block}`;
}

/** Takes the last suggestion block out of a text. Only the new side's lines can be replaced. */
export function splitSuggestion(text: string, side: Side | undefined): Worded {
  const lines = side === "new" && text.includes("suggestion") ? text.split(/\r?\n/) : [];
  const found = findFences(lines).findLast(
    ({ info, close }) => close !== null && /^suggestion(:-0\+0)?$/.test(info),
  );
  if (!found?.close) return { body: text, suggestion: null };
  const around = [lines.slice(0, found.open), lines.slice(found.close + 1)].map((it) =>
    it.join("\n").trimEnd(),
  );
  return {
    body: around.filter(Boolean).join("\n"),
    suggestion: suggestionIn(lines, found),
  };
}

/** How a note reads once it has been joined and split again. */
export function throughSuggestionBlock(note: Note): Worded {
  return splitSuggestion(joinSuggestion(note), note.followed?.anchor.side);
}
