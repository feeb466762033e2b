import { unique } from "../collections.ts";
import { memoize, once } from "../memoize.ts";
import { type Anchor, type Placement, shifted } from "./anchor.ts";
import { LineDiff } from "./match/line-diff.ts";
import { matchLines } from "./match/lines.ts";
import { LOOSE } from "./match/merges.ts";
import { keepsNames } from "./names.ts";
import type { FileChange, OtherFiles } from "./other-files.ts";
import { notedLines, placementAt, placementIn, renamed } from "./outcome.ts";
import { parentOf } from "./outline.ts";
import { placeQuote } from "./quoted.ts";
import { plainShifts } from "./shift.ts";
import { type Line, saysSomething, Text } from "./text.ts";
import type { Trace } from "./trace.ts";

/** Places anchors that were made on one version of one file. No result depends on another anchor. */
export interface Reanchorer {
  /** The placement if the file alone settles it, as it nearly always does. Else ask `anywhere`. */
  nearby(anchor: Anchor): Placement | null;
  anywhere(anchor: Anchor, others: OtherFiles): Placement;
}

/**
 * Makes the reanchorer for one file. The file is traced once, and only when an anchor needs it.
 * @param file whose `before` is null if only the lines that the anchors quote are known
 */
export function reanchorer({ path, before, after }: FileChange): Reanchorer {
  if (!before) {
    const now = once(() => after && new Text(path, after));
    return {
      nearby: (anchor) => placeQuote(anchor, now()),
      anywhere: (anchor, others) => placeQuote(anchor, now(), others),
    };
  }

  const old = once(() => oldText(path, before));
  const shiftOf = after && plainShifts(before, after);
  const diff = once(() => after && new LineDiff(old(), new Text(path, after, 1, old())));
  const inFile = once(() => matchLines(old(), diff()));
  const searchIn = memoize((others: OtherFiles) => search(inFile(), diff(), others));
  return {
    nearby(anchor) {
      if (!shiftOf) return null;
      const shift = anchor.start && anchor.end ? shiftOf(anchor.start, anchor.end) : 0;
      if (shift !== null) return shifted(anchor, shift);
      const untouched = diff()?.untouched(notedLines(old(), anchor));
      if (untouched) return placementAt(anchor, [untouched], true);
      const placement = isSettled(inFile(), anchor) ? placementIn(inFile(), anchor) : null;
      return placement?.current ? placement : null;
    },
    anywhere: (anchor, others) => searchIn(others)(anchor),
  };
}

const oldTexts = new WeakMap<readonly string[], Text>();

/** The same text for the same array of lines, as an editor has notes placed from it after each keystroke. */
function oldText(path: string, lines: readonly string[]): Text {
  const known = oldTexts.get(lines);
  const text = known?.path === path ? known : new Text(path, lines);
  oldTexts.set(lines, text);
  return text;
}

/**
 * Whether each noted line stands where it did, with all its words and under its own head. Anything less may
 * be a look-alike that hides a move to another file.
 */
function isSettled(trace: Trace, anchor: Anchor): boolean {
  const hasStayed = (line: Line) => {
    const link = trace.links.get(line);
    if (!link || !trace.isHome(line, link.first)) return false;
    return link.score === 1 || keepsNames(line, link.first);
  };
  const isSure = (line: Line) => {
    const head = trace.links.get(line)?.method === "diff" ? undefined : parentOf(line);
    return hasStayed(line) && (!head || hasStayed(head));
  };
  return notedLines(trace.old, anchor).filter(saysSomething).every(isSure);
}

/** Traces the file again, with the new lines of the files that gained what it lost. */
function search(
  inFile: Trace,
  diff: LineDiff | null,
  others: OtherFiles,
): (anchor: Anchor) => Placement {
  const { old } = inFile;
  const successors = diff ? [] : others.successorsOf(old);
  const gaining = unique([
    ...others.gaining(old.lines.filter((line) => inFile.links.get(line)?.method !== "diff")),
    ...others.gainingShapeOf(
      old.lines.filter((line) => (inFile.links.get(line)?.score ?? 0) < LOOSE),
    ),
  ]);
  const traces = new Map([["", inFile]]);
  const traceInto = (files: FileChange[]) => {
    const [renamedTo, ...ties] = successors.filter((file) => files.includes(file));
    const successor = renamedTo && ties.length === 0 ? others.textOf(renamedTo) : null;
    const elsewhere = files.flatMap((file) =>
      others.textOf(file) === successor ? [] : others.freshLines(file, old.path),
    );
    if (!successor && elsewhere.length === 0) return inFile;
    return matchLines(old, successor ? new LineDiff(old, successor) : diff, elsewhere);
  };
  return (anchor) => {
    if (anchor.start === null)
      return renamed(
        anchor,
        successors.map(({ path }) => path),
      );
    const files = gaining.filter((file) => others.mayTake(file, anchor));
    const name = files.map(({ path }) => path).join("\0");
    const trace = traces.get(name) ?? traceInto(files);
    traces.set(name, trace);
    return placementIn(trace, anchor);
  };
}
