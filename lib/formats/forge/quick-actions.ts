// A line such as `/merge` in a GitLab note is a command, which runs with the token's rights.
import { type Fence, findFences } from "../../core/text/fences.ts";

const COMMAND = /^\s*\/[a-z_]+(\s|$)/i;

/**
 * A text that reads the same, and in which no line is a command. In prose the slash is escaped. Code must
 * keep its characters, so a block that GitLab might not take for one is indented, which Markdown undoes.
 */
export function disarm(text: string): string {
  // GitLab drops carriage returns before it looks for commands.
  const lines = text.replaceAll("\r", "").split("\n");
  const fences = findFences(lines);
  const isPlain = hasOnlyPlainFences(lines, fences);
  return mapLines(
    lines,
    fences,
    (line) => line.replace(/^( {0,3})\/(?=[a-z])/i, "$1\\/"),
    (block) => {
      if (isPlain || !block.some((line) => COMMAND.test(line))) return block;
      const isIndented = block[0]?.startsWith(" ");
      return block.map((line) => (isIndented && !line.startsWith("/") ? line : ` ${line}`));
    },
  );
}

/** The text that `disarm` was given. */
export function rearm(text: string): string {
  const lines = text.split("\n");
  return mapLines(
    lines,
    findFences(lines),
    (line) => line.replace(/^( {0,3})\\\/(?=[a-z])/i, "$1/"),
    (block) => {
      const wasIndented =
        /^ [`~]/.test(block[0] ?? "") &&
        block.every((line) => line.startsWith(" ")) &&
        block.some((line) => COMMAND.test(line));
      return wasIndented ? block.map((line) => line.slice(1)) : block;
    },
  );
}

function mapLines(
  lines: readonly string[],
  fences: readonly Fence[],
  prose: (line: string) => string,
  code: (block: string[]) => string[],
): string {
  const mapped = lines.map(prose);
  for (const { open, close } of fences)
    code(lines.slice(open, (close ?? lines.length) + 1)).forEach(
      (line, at) => (mapped[open + at] = line),
    );
  return mapped.join("\n");
}

/**
 * Whether every version of GitLab finds the same code blocks as Markdown does. Older ones look for three
 * backticks at the margin, and HTML, a quote or an open code span can hide a fence from them.
 */
function hasOnlyPlainFences(lines: readonly string[], fences: readonly Fence[]): boolean {
  const last = fences.at(-1)?.close;
  if (!last) return false;
  const opens = new Set(fences.map(({ open }) => open));
  const closes = new Set(fences.map(({ close }) => close));
  let isCode = false;
  return lines.slice(0, last + 1).every((line, at) => {
    if (opens.has(at) || closes.has(at)) {
      isCode = opens.has(at);
      return isCode ? /^```[^`]*$/.test(line) : line === "```";
    }
    return isCode ? !line.includes("```") : !/^\s*(<|>>>)|`/.test(line.replace(/`[^`]+`/g, "x"));
  });
}
