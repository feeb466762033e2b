import * as z from "zod/mini";

/** Consecutive lines of a file, without line ends. `start` is the 1-based number of the first. */
export const Excerpt = z.object({ start: z.int(), lines: z.array(z.string()) });
export type Excerpt = z.infer<typeof Excerpt>;

/** What is known of one file. A whole text is a single run; a patch gives one run for each hunk. */
export interface FileContent {
  /** Equal ids mean equal content. For a file in git, its blob id. */
  id: string;
  kind: "text" | "partial" | "binary" | "too-large";
  runs: Excerpt[];
  /** Git has only a pointer to this file. Its lines are not the file's, so it counts as binary. */
  lfs?: true;
}

export function splitLines(text: string): string[] {
  const lines = text.split(text.includes("\r") ? /\r?\n/ : "\n");
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

export const BYTE_ORDER_MARK = "\ufeff";

export function withoutMark(text: string): string {
  return text.startsWith(BYTE_ORDER_MARK) ? text.slice(1) : text;
}

export function textContent(id: string, text: string): FileContent {
  return { id, kind: "text", runs: [{ start: 1, lines: splitLines(text) }] };
}

/** Every line of the file, or null if it is not a whole text. */
export function wholeText(content: FileContent | undefined): string[] | null {
  return content?.kind === "text" ? (content.runs[0]?.lines ?? null) : null;
}

/** Lines `start` to `end` with up to `context` more on each side, or null unless all are known. */
export function excerptOf(
  content: FileContent,
  start: number,
  end: number,
  context = 0,
): Excerpt | null {
  const run = content.runs.find((it) => it.start <= start && end < it.start + it.lines.length);
  if (!run) return null;
  const first = Math.max(run.start, start - context);
  return { start: first, lines: run.lines.slice(first - run.start, end + context + 1 - run.start) };
}
