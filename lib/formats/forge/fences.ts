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
    if (!last || last.close !== null) fences.push({ mark, info: info.trim(), open: at, close: null });
    else if (mark.startsWith(last.mark) && info.trim() === "") last.close = at;
  });
  return fences;
}

/** Keeps what follows the text out of a code block that it left open. */
export function closeFence(text: string): string {
  const last = findFences(text.split("\n")).at(-1);
  return last?.close === null ? `${text}\n${last.mark}` : text;
}

function backticksAround(code: string, least: number): string {
  const runs = code.match(/`+/g) ?? [];
  return "`".repeat(runs.reduce((most, run) => Math.max(most, run.length + 1), least));
}

export function fenced(code: string, info: string): string {
  const mark = backticksAround(code, 3);
  return `${mark}${info}\n${code === "" || code.endsWith("\n") ? code : `${code}\n`}${mark}`;
}

/** A name or a path that must not turn into markup, or mention anybody. */
export function codeSpan(text: string): string {
  const mark = backticksAround(text, 1);
  const gap = mark.length > 1 ? " " : "";
  return `${mark}${gap}${text.replace(/\s+/g, " ")}${gap}${mark}`;
}
