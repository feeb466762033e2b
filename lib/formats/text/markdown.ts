import { backticksFor } from "../../core/text/fences.ts";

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

/** A message for an editor's notification. VS Code makes a link of `[text](address)`, and a link can run a command. */
export function withoutLinks(message: string): string {
  return message.replaceAll("](", "] (");
}
