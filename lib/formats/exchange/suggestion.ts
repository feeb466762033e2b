import type { Side } from "../../core/changeset/changeset.ts";
import { splitLines } from "../../core/changeset/content.ts";
import { asSuggestion } from "../../core/review/suggestion.ts";
import type { Note } from "../../core/review/review.ts";
import { fenced } from "../markdown.ts";

type Worded = Pick<Note, "body" | "suggestion">;

/** A note's text for tools that have no field for a suggestion, only the fenced block. */
export function joinSuggestion({ body, suggestion }: Worded): string {
  if (suggestion === null) return body;
  const lines = splitLines(suggestion);
  const block = lines.length > 0 ? fenced(lines.join("\n"), "suggestion") : "```suggestion\n```";
  return body.trim() === "" ? block : `${body.trimEnd()}\n\n${block}`;
}

/** Takes the last suggestion block out of a text. Only the new side's lines can be replaced. */
export function splitSuggestion(text: string, side: Side | undefined): Worded {
  const lines = side === "new" && text.includes("suggestion") ? text.split(/\r?\n/) : [];
  let open: { at: number; fence: string; info: string } | undefined;
  let found: [first: number, last: number] | undefined;
  lines.forEach((line, at) => {
    const fence = /^ {0,3}(`{3,}|~{3,})/.exec(line)?.[1];
    if (!fence) return;
    const info = line.trim().slice(fence.length).trim();
    if (!open) open = { at, fence, info };
    else if (info === "" && fence.startsWith(open.fence)) {
      if (/^suggestion(:-0\+0)?$/.test(open.info)) found = [open.at, at];
      open = undefined;
    }
  });
  if (!found) return { body: text, suggestion: null };
  const [first, last] = found;
  const around = [lines.slice(0, first), lines.slice(last + 1)].map((it) =>
    it.join("\n").trimEnd(),
  );
  return {
    body: around.filter(Boolean).join("\n"),
    suggestion: asSuggestion(lines.slice(first + 1, last)),
  };
}

/** How a note reads once it has been joined and split again. */
export function throughSuggestionBlock(note: Note): Worded {
  return splitSuggestion(joinSuggestion(note), note.followed?.anchor.side);
}
