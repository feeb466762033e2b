import { beside, type Line, saysSomething } from "../text.ts";
import { spanOf, type Trace } from "../trace.ts";
import { gaps } from "./gaps.ts";

/** Blank lines and bare brackets go with the code that they touch. */
export function matchBareLines(trace: Trace): void {
  for (const line of trace.old.lines) followWrapping(trace, line);
  for (const { lost, next, previous } of gaps(trace)) {
    pairOff(trace, lost, next);
    pairOff(trace, lost.toReversed(), previous);
  }
}

/** Closing brackets that were joined to the line before them, or put on lines of their own. */
function followWrapping(trace: Trace, old: Line): void {
  const link = trace.links.get(old);
  if (!link || link.method === "diff" || !saysSomething(old)) return;
  if (link.method === "similarity" && link.first === link.last) return;
  const ending = ({ key }: Line) => /[^\p{L}\p{N}]{0,100}$/u.exec(key.slice(-100))?.[0] ?? "";
  const closers = (line: Line, wanted: string, isOpen: (line: Line) => boolean) => {
    let have = ending(line);
    return beside(
      line,
      1,
      (next) => isOpen(next) && next.key !== "" && wanted.startsWith((have += next.key)),
    );
  };
  for (const joined of closers(old, ending(link.last), trace.isLost))
    trace.link(joined, spanOf(link.last), "text");
  const last = closers(link.last, ending(old), trace.isFree).at(-1);
  if (last) trace.link(old, { first: link.first, last }, link.method, link.score);
}

function pairOff(trace: Trace, lost: readonly Line[], free: readonly Line[]): void {
  const isBlank = (line: Line | undefined) => line?.text.trim() === "";
  let at = 0;
  for (const old of lost) {
    while (!isBlank(old) && isBlank(free[at])) at++;
    const line = free[at];
    if (!line || saysSomething(old) || !trace.isLost(old) || !trace.isFree(line)) return;
    if (old.key === line.key) {
      trace.link(old, spanOf(line), "text");
      at++;
    } else if (!isBlank(old)) return;
  }
}
