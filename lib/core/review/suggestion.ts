import { type Fence, findFences } from "../text/fences.ts";
import type { Kind } from "./event.ts";

/** The content of each ```` ```suggestion ```` block in Markdown. One quoted in another block is none. */
export function fencedSuggestions(body: string): string[] {
  if (!body.includes("suggestion")) return [];
  const lines = body.split(/\r?\n/);
  return findFences(lines)
    .filter(({ info }) => info === "suggestion")
    .map((fence) => suggestionIn(lines, fence));
}

/** A block's lines, less the indentation of its fence. */
export function suggestionIn(lines: readonly string[], { open, close }: Fence): string {
  const margin = new RegExp(`^ {0,${lines[open]?.search(/[^ ]/)}}`);
  return asSuggestion(
    lines.slice(open + 1, close ?? undefined).map((line) => line.replace(margin, "")),
  );
}

/** A suggestion's last line end is implied, so a last line that is blank needs one of its own. */
export function asSuggestion(lines: readonly string[]): string {
  return lines.join("\n") + (lines.at(-1) === "" ? "\n" : "");
}

/** The kind of a note that names none. */
export function defaultKind(suggestion: string | null | undefined): Kind {
  return typeof suggestion === "string" ? "suggestion" : "comment";
}
