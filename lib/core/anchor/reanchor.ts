import { unique } from "../collections.ts";
import { memoize, once } from "../memoize.ts";
import { type Anchor, type Placement, shifted } from "./anchor.ts";
import { matchLines } from "./match/lines.ts";
import { LOOSE } from "./match/merges.ts";
import { keepsNames } from "./names.ts";
import type { FileChange, OtherFiles } from "./other-files.ts";
import { notedLines, placementIn, renamed } from "./outcome.ts";
import { placeQuote } from "./quoted.ts";
import { plainShifts } from "./shift.ts";
import { saysSomething, Text } from "./text.ts";
import { Trace } from "./trace.ts";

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
  const now = once(() => after && new Text(path, after));
  if (!before)
    return {
      nearby: (anchor) => placeQuote(anchor, now()),
      anywhere: (anchor, others) => placeQuote(anchor, now(), others),
    };

  const old = once(() => new Text(path, before));
  const shiftOf = after && plainShifts(before, after);
  const inFile = once(() => matchLines(new Trace(old()), now()));
  const searchIn = memoize((others: OtherFiles) => search(inFile(), now(), others));
  return {
    nearby(anchor) {
      if (!shiftOf) return null;
      const shift = anchor.start && anchor.end ? shiftOf(anchor.start, anchor.end) : 0;
      if (shift !== null) return shifted(anchor, shift);
      const placement = isSettled(inFile(), anchor) ? placementIn(inFile(), anchor) : null;
      return placement?.current ? placement : null;
    },
    anywhere: (anchor, others) => searchIn(others)(anchor),
  };
}

/** Whether each noted line stands where it did, with all its words. A look-alike may hide a move to another file. */
function isSettled(trace: Trace, anchor: Anchor): boolean {
  return notedLines(trace, anchor)
    .filter(saysSomething)
    .every((line) => {
      const link = trace.links.get(line);
      return (
        link && trace.isHome(line, link.first) && (link.score === 1 || keepsNames(line, link.first))
      );
    });
}

/** Traces the file again, with the new lines of the files that gained what it lost. */
function search(
  inFile: Trace,
  now: Text | null,
  others: OtherFiles,
): (anchor: Anchor) => Placement {
  const { old } = inFile;
  const successors = now ? [] : others.successorsOf(old);
  const gaining = unique([
    ...others.gaining(old.lines.filter((line) => inFile.links.get(line)?.method !== "diff")),
    ...others.gainingShapeOf(
      old.lines.filter((line) => (inFile.links.get(line)?.score ?? 0) < LOOSE),
    ),
  ]);
  const traces = new Map([["", inFile]]);
  const traceInto = (files: FileChange[]) => {
    const [renamedTo, ...ties] = successors.filter((file) => files.includes(file));
    const successor = renamedTo && ties.length === 0 ? others.textOf(renamedTo) : now;
    const elsewhere = files.flatMap((file) =>
      others.textOf(file) === successor ? [] : others.freshLines(file, old.path),
    );
    return matchLines(new Trace(old), successor, elsewhere);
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
