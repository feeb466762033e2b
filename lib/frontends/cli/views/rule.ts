import type { Look } from "../../terminal/look.ts";
import { width } from "../../terminal/text.ts";

const RULE_COLUMNS = 72;

/** @param columns the title's width, if it is known: measuring coloured text loads Unicode tables */
export function drawRule(look: Look, title: string, columns = width(title)): string {
  const rest = "─".repeat(Math.max(0, Math.min(look.columns, RULE_COLUMNS) - columns - 4));
  return `${look.paint.faint("──")} ${title} ${look.paint.faint(rest)}`.trimEnd();
}
