import type { Columns, Counting } from "../../core/import/finding.ts";

/** How tools were seen to count, in every format that they write and whatever that format prescribes. */
const KNOWN: [RegExp, Columns][] = [
  [/^ruff$/i, { unit: "codePoints", countsMark: false }],
  [/^biome$/i, { unit: "codePoints", countsMark: true }],
  [/^GNU (C|Objective-C|Fortran)/, { unit: "display", countsMark: false }],
];

function known(tool: string): Columns | undefined {
  return KNOWN.find(([name]) => name.test(tool))?.[1];
}

export function certainly(columns: Columns): Counting {
  return { readings: [columns], isAssumed: false };
}

/** rdjson prescribes bytes, and does not say whether a byte-order mark counts. */
export function rdjsonCounting(tool: string): Counting {
  const own = known(tool);
  if (own) return certainly(own);
  const unit = "bytes";
  return {
    readings: [
      { unit, countsMark: true },
      { unit, countsMark: false },
    ],
    isAssumed: true,
  };
}

/**
 * SARIF leaves out a byte-order mark, and has the run declare one of two units.
 * @param command the tool's arguments, of which gcc's may move its tab stops
 */
export function sarifCounting(
  tool: string,
  declared: "utf16CodeUnits" | "unicodeCodePoints" | null | undefined,
  command: readonly string[],
): Counting {
  const own = known(tool);
  const tabStop = Number(command.findLast((it) => it.startsWith("-ftabstop="))?.split("=")[1]);
  if (own) return certainly({ ...own, tabStop: tabStop || undefined });
  const utf16: Columns = { unit: "utf16", countsMark: false };
  const codePoints: Columns = { unit: "codePoints", countsMark: false };
  if (declared) return certainly(declared === "utf16CodeUnits" ? utf16 : codePoints);
  if (/^eslint$/i.test(tool)) return certainly(utf16);
  return { readings: [utf16, codePoints, { ...utf16, countsMark: true }], isAssumed: true };
}
