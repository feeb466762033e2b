// The fence of a suggestion, which on some forges names the lines that it replaces.
import { findFences } from "../../core/text/fences.ts";

/** How many lines above and below a comment's own line a suggestion replaces too. */
export interface Reach {
  above: number;
  below: number;
}

function reachOf(info: string): Reach | null {
  const [whole, above = 0, below = 0] = /^suggestion(?::-(\d+)\+(\d+))?$/.exec(info) ?? [];
  return whole === undefined ? null : { above: Number(above), below: Number(below) };
}

export function suggestionReaches(text: string): Reach[] {
  return findFences(text.split(/\r?\n/)).flatMap(({ info }) => reachOf(info) ?? []);
}

/** Gives each suggestion's fence another label. `text` makes it a block that nothing applies. */
export function relabelSuggestions(
  text: string,
  label: (reach: Reach, info: string) => string,
): string {
  const lines = text.split("\n");
  for (const { info, open } of findFences(lines)) {
    const reach = reachOf(info);
    if (reach) lines[open] = (lines[open] ?? "").replace(info, label(reach, info));
  }
  return lines.join("\n");
}
