import { compareText } from "../collections.ts";
import { closerOf, openerOf, statementOf } from "./outline.ts";
import { beside, lastOf, type Line, saysSomething, stretches, sumOf } from "./text.ts";
import { type Link, type Span, type Trace } from "./trace.ts";

/** The share of a range's letters that must live on. With less, most of what the note spoke of is gone. */
const SURVIVING_SHARE = 1 / 3;
/** The share that will do if its first and last lines are among them, as those show it to be the same block. */
const FRAMED_SHARE = 0.1;
/** The share of the largest part of a torn range with which another ties. A line more must not decide. */
const TIE_SHARE = 0.8;
/** The most lines of other old code inside one part: a swap with a neighbour, and no more. */
const MOST_OTHER_LINES = 2;
/** The most new lines inside a part that moved. With more than a screen between, they went to two places. */
const MOST_INSERTED = 30;

type Survivor = Link & { old: Line };
type Part = [Survivor, ...Survivor[]];

/** Where the old `lines` are now, going by what became of each: nowhere, in one place, or in several. */
export function deriveRange(trace: Trace, lines: readonly Line[]): Span[] {
  const unchanged = unchangedCopy(trace, lines);
  if (unchanged) return [unchanged];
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
  const whole = wholeUnit(trace, lines);
  if (whole && weigh(lines.filter((it) => isWithin(trace.links.get(it), whole))) >= most)
    return [whole];
  const isFramed = (part: Part) =>
    [said[0], said.at(-1)].every((end) => part.some(({ old }) => old === end));
  return parts
    .filter(
      ({ part, weight }) =>
        weight >= TIE_SHARE * most &&
        weight >= (isFramed(part) ? FRAMED_SHARE * weigh(lines) : needed),
    )
    .map(({ part }) => complete(trace, extend(trace, part, lines), lines));
}

/** Where the lines stand as they were, bare ones and all. That counts for more than any reading of their brackets. */
function unchangedCopy(trace: Trace, lines: readonly Line[]): Span | undefined {
  const lead = lines.find((line) => saysSomething(line) && !openerOf(line));
  const went = lead && trace.links.get(lead)?.first;
  if (!lead || !went) return undefined;
  const placeOf = (line: Line) => went.file.lines[went.at + line.at - lead.at];
  const isThere = (line: Line) =>
    placeOf(line)?.key === line.key &&
    (!saysSomething(line) || trace.links.get(line)?.first === placeOf(line));
  if (!lines.every(isThere)) return undefined;
  return { first: placeOf(lines[0] as Line) as Line, last: placeOf(lines.at(-1) as Line) as Line };
}

/** How much lines say. A bare one counts a little, so that a range of only those has a weight. */
function weigh(lines: readonly Line[]): number {
  return sumOf(lines, ({ letters }) => letters.length || 0.1);
}

function byPosition({ first: a }: Span, { first: b }: Span): number {
  return compareText(a.file.path, b.file.path) || a.file.start + a.at - (b.file.start + b.at);
}

/** The lines that live on, grouped by where they still stand together. */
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

/** The span of a part, with the new lines that replaced a lost end, if nothing else claims them. */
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

function isWithin(link: Span | undefined, { first, last }: Span): boolean {
  return link?.first.file === first.file && link.first.at >= first.at && link.last.at <= last.at;
}

/** The line that ends the block under `head`, with any `else` or `catch` that is chained to it. */
function endOf(head: Line): Line | undefined {
  let end = closerOf(head);
  if (openerOf(head)) return end;
  for (let next = end; next; next = closerOf(next)) end = next;
  return end;
}

/** If the lines are one whole block or wrapped statement, and its first line is known: all of it as it is now. */
function wholeUnit(trace: Trace, lines: readonly Line[]): Span | undefined {
  const [head, end] = [lines[0], lines.at(-1)];
  const link = head && trace.links.get(head);
  if (!head || !link || head === end || !trace.isWhole) return undefined;
  const now = statementOf(link.first);
  const [first = link.first] = now;
  const isStatement = statementOf(head)[0] === head && statementOf(head).at(-1) === end;
  const last = isStatement ? now.at(-1) : endOf(head) === end ? endOf(first) : undefined;
  return last && (first === link.first || trace.isFree(first)) ? { first, last } : undefined;
}

/** Widens an edited end of a span to the end of its statement, if it was one before, so that no fragment is noted. */
function complete(trace: Trace, span: Span, lines: readonly Line[]): Span {
  const own = new Set(lines);
  const isOurs = (line: Line) => trace.isFree(line) || own.has(trace.owners.get(line) as Line);
  const edge = (end: "first" | "last", at: 0 | -1) => {
    const old = lines.at(at) as Line;
    if (statementOf(old).at(at) !== old || trace.links.get(old)?.method === "diff")
      return span[end];
    const statement = statementOf(span[end]);
    return statement.every(isOurs) ? (statement.at(at) ?? span[end]) : span[end];
  };
  return { first: edge("first", 0), last: edge("last", -1) };
}
