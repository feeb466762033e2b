// Suggestions: how one is written into a text and taken out again, and whether it still fits its code.
import type { Side } from "../changeset/changeset.ts";
import { closeFence, type Fence, fenced, findFences } from "../text/fences.ts";
import { hasRawBytes } from "../text/raw-bytes.ts";
import { placeName } from "../text/wording.ts";
import type { Kind } from "./event.ts";
import type { Note, Reply } from "./review.ts";
import { type AnchorView, currentText } from "./view.ts";

/** A comment's text and its suggestion, apart. */
export interface Words {
  body: string;
  suggestion: string | null;
}

/** The text of a note that has only a suggestion. */
export const SUGGESTION_ONLY = "Suggested change";

/** The line above a suggestion that is only shown, where a forge would apply it to the wrong lines. */
const SHOWN_ONLY = "Suggested change:";

/** GitLab writes `suggestion:-0+0` for the comment's own lines. */
function isSuggestionFence({ info }: Fence): boolean {
  return /^suggestion(:-0\+0)?$/.test(info);
}

/**
 * One text, with the suggestion as a fenced block at its end.
 * @param applicable false for a block that no forge offers to apply
 */
export function joinSuggestion({ body, suggestion }: Words, applicable = true): string {
  if (suggestion === null) return body;
  const code = suggestion.replaceAll("\r\n", "\n");
  const info = applicable ? "suggestion" : "text";
  // A block with no line deletes the noted lines, and one with an empty line blanks them.
  const block = code === "" ? `\`\`\`${info}\n\`\`\`` : fenced(code.replace(/\n$/, ""), info);
  const text = body.trim() === "" ? "" : `${closeFence(body.trimEnd())}\n\n`;
  return text + (applicable ? block : `${SHOWN_ONLY}\n${block}`);
}

export interface SplitOptions {
  /** Where the comment is. Only lines of the new side can be replaced, so elsewhere a block stays text. */
  place?: { side: Side; start?: number | null } | null | undefined;
  /** Leaves a text with several blocks whole. By default the last is the suggestion, as `joinSuggestion` writes it. */
  onlyOne?: boolean;
}

/** Takes the suggestion's block out of a text. The body is empty if there was nothing else. */
export function splitSuggestion(text: string, options: SplitOptions = {}): Words {
  const { place, onlyOne } = options;
  const lines = "place" in options && !takesSuggestion(place) ? [] : text.split(/\r?\n/);
  const isShownOnly = ({ info, open }: Fence) => info === "text" && lines[open - 1] === SHOWN_ONLY;
  const blocks = findFences(lines).filter((it) => isSuggestionFence(it) || isShownOnly(it));
  const last = blocks.findLast(({ close }) => close !== null);
  if (!last?.close || (onlyOne && blocks.length > 1)) return { body: text, suggestion: null };
  const above = lines.slice(0, last.open - Number(isShownOnly(last))).join("\n");
  const below = lines.slice(last.close + 1).join("\n");
  const parts = [above, below].map((part) => part.replace(/^\s*\n/, "").trimEnd());
  const hadBlankLine = /\n\s*$/.test(above) || /^\s*\n/.test(below);
  return {
    body: parts.filter(Boolean).join(hadBlankLine ? "\n\n" : "\n"),
    suggestion: contentOf(lines, last),
  };
}

/** Whether a suggestion's block runs on to the end of the text, as when words follow its closing fence. */
export function hasUnclosedSuggestion(text: string): boolean {
  return findFences(text.split(/\r?\n/)).some((it) => isSuggestionFence(it) && it.close === null);
}

/** How a note reads after a trip through a tool that has no field for a suggestion. */
export function throughSuggestionBlock(note: Note): Words {
  return splitSuggestion(joinSuggestion(note), { place: note.followed?.anchor });
}

/** What a comment suggests: its own suggestion, else each suggestion block in its text. */
export function suggestionsOf({
  body,
  suggestion,
}: {
  body: string;
  suggestion?: string | null | undefined;
}): string[] {
  if (typeof suggestion === "string") return [suggestion];
  if (!body.includes("suggestion")) return [];
  const lines = body.split(/\r?\n/);
  return findFences(lines)
    .filter(isSuggestionFence)
    .map((fence) => contentOf(lines, fence));
}

/** The comment of a thread that "apply" means: the note if it has a suggestion, else the latest with a block. */
export function suggestingComment(
  note: Pick<Note, keyof Reply | "suggestion" | "replies">,
): Reply | undefined {
  if (note.suggestion !== null) return note;
  return [note, ...note.replies].findLast((comment) => suggestionsOf(comment).length > 0);
}

/** A block's lines, less the indentation of its fence. */
function contentOf(lines: readonly string[], { open, close }: Fence): string {
  const margin = new RegExp(`^ {0,${lines[open]?.search(/[^ ]/)}}`);
  return asSuggestion(
    lines.slice(open + 1, close ?? undefined).map((line) => line.replace(margin, "")),
  );
}

/** Lines as a suggestion. Its last line end is implied, so a last line that is blank needs one of its own. */
export function asSuggestion(lines: readonly string[]): string {
  return lines.join("\n") + (lines.at(-1) === "" ? "\n" : "");
}

/** The kind of a note that names none. */
export function defaultKind(suggestion: string | null | undefined): Kind {
  return typeof suggestion === "string" ? "suggestion" : "comment";
}

/** Whether a comment at this place can have a suggestion. */
export function takesSuggestion(place: SplitOptions["place"]): boolean {
  return place?.side === "new" && place.start !== null;
}

/** The lines that a suggestion replaces today, or why it no longer fits. */
export type Fit =
  | { fits: true; path: string; start: number; end: number; lines: string }
  | { fits: false; reason: string };

/**
 * A suggestion fits while its note's lines read exactly as they did when the suggestion was made.
 * @param comment the note or the reply that holds the suggestion
 */
export function suggestionFit(
  anchor: AnchorView | null | undefined,
  comment: Pick<Reply, "suggestedFor">,
): Fit {
  const { path, start, end } = anchor?.current ?? {};
  if (!anchor || !path || !start || !end) {
    const reason = anchor?.state === "ambiguous" ? "is in several places" : "is gone";
    return { fits: false, reason: `its code ${reason}` };
  }
  // A clone that lacks the code still knows from the recorded placement whether it was edited.
  const lines = currentText(anchor) ?? (anchor.edited ? null : anchor.origin.text);
  if (
    lines !== null &&
    lines === (comment.suggestedFor ?? anchor.origin.text) &&
    takesSuggestion(anchor.current)
  )
    return { fits: true, path, start, end, lines };
  const wasMoved = anchor.evidence.method === "by-hand";
  // Earlier releases quoted every byte that is not UTF-8 as the same replacement character.
  const isUnknown =
    hasRawBytes(lines ?? "") && (comment.suggestedFor ?? anchor.origin.text)?.includes("\ufffd");
  const change = wasMoved ? "is not what it was made for" : "was edited since";
  const reason = isUnknown ? "is not UTF-8, and its bytes were not recorded with the note" : change;
  return { fits: false, reason: `${placeName({ path, start, end })} ${reason}` };
}

/** Whether another tool may apply it too. None knows how we hold bytes that are not UTF-8. */
export function fitsElsewhere(
  anchor: AnchorView | null | undefined,
  note: Pick<Note, "suggestedFor" | "suggestion">,
): boolean {
  const fit = suggestionFit(anchor, note);
  return fit.fits && !hasRawBytes(fit.lines + (note.suggestion ?? ""));
}
