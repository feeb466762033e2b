import type { Unit } from "../../core/import/finding.ts";

/**
 * The unit that a tool counts columns in. Ruff counts code points in every format, whatever the format
 * prescribes.
 */
export function unitOf(tool: string, prescribed: Unit): Unit {
  return tool.toLowerCase() === "ruff" ? "codePoints" : prescribed;
}
