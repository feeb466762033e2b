// Places count whole lines from 1. The protocol counts lines from 0, and columns in UTF-16, as strings do.
import type { Range } from "vscode-languageserver";
import type { Place } from "../../core/anchor/anchor.ts";
import { type Excerpt, withoutMark } from "../../core/changeset/content.ts";

export interface Lines {
  start: number;
  end: number;
}

/**
 * From the start of a place's first line to the end of its last. A whole file is its very start.
 * @param code lines that include the last; without them the range ends where that line starts
 */
export function rangeOf({ start, end }: Pick<Place, "start" | "end">, code: Excerpt | null): Range {
  const last = (code && end && code.lines[end - code.start]) || "";
  return {
    start: { line: (start ?? 1) - 1, character: 0 },
    end: { line: (end ?? 1) - 1, character: (end === 1 ? withoutMark(last) : last).length },
  };
}

/** The lines of a selection. One that ends at the very start of a line does not take that line in. */
export function linesOf({ start, end }: Range): Lines {
  const isBeforeLine = end.character === 0 && end.line > start.line;
  return { start: start.line + 1, end: isBeforeLine ? end.line : end.line + 1 };
}
