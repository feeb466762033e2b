export interface Fence {
  mark: string;
  info: string;
  /** The indexes of its first and last line. `close` is null if the text ends inside it. */
  open: number;
  close: number | null;
}

/** The code blocks among Markdown lines. */
export function findFences(lines: readonly string[]): Fence[] {
  const fences: Fence[] = [];
  lines.forEach((line, at) => {
    const [, mark, info = ""] = /^ {0,3}(`{3,}(?=[^`]*$)|~{3,})(.*)$/s.exec(line) ?? [];
    if (mark === undefined) return;
    const last = fences.at(-1);
    if (!last || last.close !== null)
      fences.push({ mark, info: info.trim(), open: at, close: null });
    else if (mark.startsWith(last.mark) && info.trim() === "") last.close = at;
  });
  return fences;
}

/** Keeps what follows the text out of a code block that it left open. */
export function closeFence(text: string): string {
  const last = findFences(text.split("\n")).at(-1);
  return last?.close === null ? `${text}\n${last.mark}` : text;
}

/** The shortest run of at least `least` backticks that `text` does not have. */
export function backticksFor(text: string, least: number): string {
  let longest = 0;
  for (const [run] of text.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  return "`".repeat(Math.max(least, longest + 1));
}

/** A code block that nothing in `code` can close. */
export function fenced(code: string, info = ""): string {
  const fence = backticksFor(code, 3);
  return `${fence}${info}\n${code}\n${fence}`;
}
