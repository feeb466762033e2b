import {
  type Anchor,
  type Candidate,
  type Evidence,
  placed,
  type Placement,
  unplaced,
} from "./anchor.ts";
import { deriveRange } from "./range.ts";
import { similarity } from "./similarity.ts";
import { lettersOf, type Line, saysSomething, type Text } from "./text.ts";
import { type Span, textOf, type Trace } from "./trace.ts";

/** The lines of the old text that an anchor selects. */
export function notedLines(old: Text, { start, end }: Anchor): readonly Line[] {
  return start === null || end === null
    ? []
    : old.lines.slice(start - old.start, end + 1 - old.start);
}

/** Reads an anchor's placement off the trace of its file. */
export function placementIn(trace: Trace, anchor: Anchor): Placement {
  const lines = notedLines(trace.old, anchor);
  const stayed = lines
    .filter(saysSomething)
    .every((line) => trace.links.get(line)?.method === "diff");
  return placementAt(anchor, deriveRange(trace, lines), stayed);
}

/**
 * The placement of an anchor whose code is at one span, at several or at none.
 * @param stayed whether the diff found it in place
 */
export function placementAt(anchor: Anchor, spans: readonly Span[], stayed: boolean): Placement {
  const found = spans.map((span) => describe(anchor, span, stayed));
  const [best] = found;
  if (!best) return unplaced("none");
  const { candidate, edited } = best;
  return found.length === 1
    ? placed(anchor, candidate, edited, candidate.evidence)
    : unplaced(
        candidate.evidence.method,
        found.map((it) => it.candidate),
      );
}

function describe({ side, text }: Anchor, span: Span, stayed: boolean) {
  const { first, last } = span;
  const { path, start } = first.file;
  const now = textOf(span);
  const evidence = compare(text ?? "", now, stayed ? "diff" : "text");
  const candidate: Candidate = {
    path,
    side,
    start: start + first.at,
    end: start + last.at,
    evidence,
  };
  return { candidate, edited: now !== text };
}

/** How the text at a place differs from the noted one. `method` is how it was found, if it does not. */
export function compare(noted: string, now: string, method: string): Evidence {
  const squash = (text: string) => text.replace(/\s+/g, "");
  if (noted === now) return { method, score: 1 };
  if (squash(noted) === squash(now)) return { method: "white-space", score: 1 };
  const score = Math.min(0.99, Math.round(100 * similarity(noted, now)) / 100);
  const [before, after] = [lettersOf(noted), lettersOf(now)];
  const isRewrapped = noted.split("\n").length !== now.split("\n").length && before === after;
  return { method: isRewrapped ? "reflow" : "similarity", score };
}

/** Places a note on a whole file, given the files that it may have become. */
export function renamed(anchor: Anchor, paths: readonly string[]): Placement {
  const evidence = { method: "rename", score: 1 };
  const candidates = paths.map((path) => ({
    path,
    side: anchor.side,
    start: null,
    end: null,
    evidence,
  }));
  const [only] = candidates;
  if (!only) return unplaced("file-gone");
  return candidates.length === 1
    ? placed(anchor, only, false, evidence)
    : unplaced("rename", candidates);
}
