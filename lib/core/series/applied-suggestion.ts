import type { Anchor } from "../anchor/anchor.ts";
import { clipContext } from "../anchor/create-anchor.ts";
import { splitLines } from "../changeset/content.ts";
import { suggestingComment, suggestionsOf, takesSuggestion } from "../review/suggestion.ts";

/** The one place in `lines` where a thread's suggestion stands between the lines that were around the noted ones. */
export function findApplied(
  anchor: Anchor,
  thread: Parameters<typeof suggestingComment>[0],
  lines: readonly string[],
): { start: number; end: number } | undefined {
  const comment = suggestingComment(thread);
  const suggested = splitLines((comment && suggestionsOf(comment)[0]) ?? "");
  if (suggested.length === 0 || !takesSuggestion(anchor)) return undefined;
  const wanted = [...anchor.before, ...suggested, ...anchor.after].map(clipContext);
  const [start, other] = lines.flatMap((_, at) =>
    wanted.every((line, offset) => line === clipContext(lines[at + offset] ?? "\n"))
      ? at + anchor.before.length + 1
      : [],
  );
  return start && !other ? { start, end: start + suggested.length - 1 } : undefined;
}
