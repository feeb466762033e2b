function backticksFor(text: string, least: number): string {
  let longest = 0;
  for (const [run] of text.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  return "`".repeat(Math.max(least, longest + 1));
}

/** A code block that nothing in `code` can close. */
export function fenced(code: string, info = ""): string {
  const fence = backticksFor(code, 3);
  return `${fence}${info}\n${code}\n${fence}`;
}

/** A block with no line deletes the noted lines, and one with an empty line blanks them. */
export function suggestionBlock(suggestion: string, info = "suggestion"): string {
  return suggestion === "" ? `\`\`\`${info}\n\`\`\`` : fenced(suggestion.replace(/\n$/, ""), info);
}

/** One line as a code span. */
export function codeSpan(line: string): string {
  const ticks = backticksFor(line, 1);
  const gap = /^[` ]|[` ]$|^$/.test(line) ? " " : "";
  return `${ticks}${gap}${line}${gap}${ticks}`;
}

/** One line that means nothing but its words. */
export function escapeMarkdown(line: string): string {
  return line.replace(/[\\`*_[\]<>&#|~]/g, "\\$&");
}

export function escapeHtml(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
