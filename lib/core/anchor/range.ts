import { compareText } from "../collections.ts";
import { beside, lastOf, type Line, saysSomething, stretches, sumOf } from "./text.ts";
import type { Link, Span, Trace } from "./trace.ts";

/** A range lives on while this share of its letters and digits does. */
const SURVIVING_SHARE = 1 / 3;
/** Less will do if its first and last lines are among them. */
const FRAMED_SHARE = 0.1;
/** If a range was torn apart, a part with this share of the largest is as good as it. */
const TIE_SHARE = 0.8;
/** Parts with more lines of other old code between them are apart. */
const MOST_OTHER_LINES = 2;
/** So are parts that moved, with more new lines between them. */
const MOST_INSERTED = 30;

type Survivor = Link & { old: Line };
type Part = [Survivor, ...Survivor[]];

/** Where the old `lines` are now, going by what became of each: nowhere, in one place, or in several. */
export function deriveRange(trace: Trace, lines: readonly Line[]): Span[] {
  const needed = SURVIVING_SHARE * weigh(lines);
  const parts = partsOf(trace, lines).map((part) => ({
    part,
    weight: weigh(part.map(({ old }) => old)),
  }));
  const most = parts.reduce((best, { weight }) => Math.max(best, weight), 0);
  const contested = lines.filter((line) => trace.ties.has(line));
  if (contested.length > 0 && weigh(contested) >= Math.max(needed, most))
    return tiedSpans(trace, contested);
  const said = lines.filter(saysSomething);
  const isFramed = (part: Part) =>
    [said[0], said.at(-1)].every((end) => part.some(({ old }) => old === end));
  return parts
    .filter(
      ({ part, weight }) =>
        weight >= TIE_SHARE * most &&
        weight >= (isFramed(part) ? FRAMED_SHARE * weigh(lines) : needed),
    )
    .map(({ part }) => extend(trace, part, lines));
}

function weigh(lines: readonly Line[]): number {
  return sumOf(lines, ({ letters }) => letters.length || 0.1);
}

function byPosition({ first: a }: Span, { first: b }: Span): number {
  return compareText(a.file.path, b.file.path) || a.file.start + a.at - (b.file.start + b.at);
}

function partsOf(trace: Trace, lines: readonly Line[]): Part[] {
  const own = new Set(lines);
  const isOtherCode = (line: Line) =>
    saysSomething(line) && !trace.isFree(line) && !own.has(trace.owners.get(line) as Line);
  const survivors = lines.flatMap((old) => {
    const link = trace.links.get(old);
    return link ? { ...link, old } : [];
  });
  return stretches(survivors.sort(byPosition), (above, below) => {
    if (above.last.file !== below.first.file) return false;
    const between = above.last.file.lines.slice(above.last.at + 1, below.first.at);
    const stayed = above.method === "diff" && below.method === "diff";
    return (
      between.filter(isOtherCode).length <= MOST_OTHER_LINES &&
      (stayed || between.length <= MOST_INSERTED)
    );
  });
}

/** An end that was rewritten is taken to be the new lines in its place, if nothing else claims them. */
function extend(trace: Trace, part: Part, lines: readonly Line[]): Span {
  const [own, kept] = [new Set(lines), new Set(part.map(({ old }) => old))];
  const grow = (edge: Line, old: Line | undefined, step: 1 | -1) => {
    const lost = old ? beside(old, step, (line) => own.has(line) && trace.isLost(line)) : [];
    const fresh = beside(edge, step, trace.isFree, lost.length);
    return fresh.findLast(({ text }) => text.trim() !== "") ?? edge;
  };
  return {
    first: grow(
      part[0].first,
      lines.find((line) => kept.has(line)),
      -1,
    ),
    last: grow(
      lastOf(part).last,
      lines.findLast((line) => kept.has(line)),
      1,
    ),
  };
}

/** One span for each place of the line that says most, with the other lines that stand there too. */
function tiedSpans({ ties }: Trace, contested: readonly Line[]): Span[] {
  const lead = contested.reduce((a, b) => (b.letters.length > a.letters.length ? b : a));
  return (ties.get(lead) ?? []).toSorted(byPosition).map((span) => {
    const offset = (line: Line) => span.first.at + line.at - lead.at;
    const together = contested.flatMap(
      (line) =>
        ties
          .get(line)
          ?.find(({ first }) => first.file === span.first.file && first.at === offset(line)) ?? [],
    );
    return { first: (together[0] ?? span).first, last: (together.at(-1) ?? span).last };
  });
}
