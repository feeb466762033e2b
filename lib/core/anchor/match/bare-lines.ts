import { bodyOf, closerOf, openerOf, statementOf } from "../outline.ts";
import { REACH } from "./surroundings.ts";
import { beside, type Line, saysSomething } from "../text.ts";
import { spanOf, type Trace } from "../trace.ts";
import { gaps } from "./gaps.ts";

/** Step 8: blank lines and bare brackets. They are alike everywhere, so they go with their block or their neighbour. */
export function matchBareLines(trace: Trace): void {
  for (const line of trace.changedLines()) followWrapping(trace, line);
  matchClosers(trace);
  for (const { lost, next, previous } of gaps(trace)) {
    pairOff(trace, lost, next);
    pairOff(trace, lost.toReversed(), previous);
  }
}

/** The `}` or `end` of a block goes where the block's head went, wherever the diff paired it. */
function matchClosers(trace: Trace): void {
  for (const old of trace.old.lines) {
    const head = isPlainCloser(old) ? openerOf(old) : undefined;
    if (!head) continue;
    const went = trace.links.get(head);
    const [link, closer] = [trace.links.get(old), went && endOf(went.first)];
    if (closer && closer.key[0] === old.key[0]) {
      if (link?.first !== closer && !trace.isVerbatim({ first: head, last: old }))
        trace.link(old, spanOf(closer), "text");
    } else if (link && !mayClose(trace, old, link.first)) trace.unlink(old);
  }
}

function endOf(line: Line): Line | undefined {
  return closerOf(statementOf(line)[0] ?? line);
}

/** Whether a line does nothing but close a block, unlike `} else {`. */
function isPlainCloser(line: Line): boolean {
  return line.key !== "" && (!saysSomething(line) || /^[a-z]+$/.test(line.key));
}

/** Whether `line` can be the old closer: not if their heads are different code, with different bodies. */
function mayClose(trace: Trace, old: Line, line: Line): boolean {
  const [before, after] = [openerOf(old), openerOf(line)];
  if (!before || !after || !isPlainCloser(old) || statementOf(before).includes(old)) return true;
  const isInside = (it: Line | undefined) => {
    const to = it && trace.links.get(it)?.first;
    return to?.file === line.file && to.at >= after.at && to.at < line.at;
  };
  return isInside(before) || (trace.isLost(before) && bodyOf(before, REACH).some(isInside));
}

/** Links closing brackets that were joined to the line before them, or put on lines of their own. */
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

/** Links the bare lines at the start of `lost` to the same ones at the start of `free`, past new blank lines. */
function pairOff(trace: Trace, lost: readonly Line[], free: readonly Line[]): void {
  const isBlank = (line: Line | undefined) => line?.text.trim() === "";
  let at = 0;
  for (const old of lost) {
    while (!isBlank(old) && isBlank(free[at])) at++;
    const line = free[at];
    if (!line || saysSomething(old) || !trace.isLost(old) || !trace.isFree(line)) return;
    if (old.key === line.key && mayClose(trace, old, line)) {
      trace.link(old, spanOf(line), "text");
      at++;
    } else if (!isBlank(old)) return;
  }
}
