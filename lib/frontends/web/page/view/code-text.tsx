import type { Span } from "../../../../core/changeset/word-diff.ts";
import { visibleCode } from "../../../../formats/text/visible.ts";
import { searchPattern } from "../../../model/search.ts";
import type { Syntax } from "../../protocol.ts";

interface Props {
  text: string;
  syntax?: Syntax | undefined;
  changed?: readonly Span[] | undefined;
  query?: string;
}

/** A line with its syntax, changed words and matches, and with whatever could mislead spelled out. */
export function CodeText({ text, syntax = "", changed = [], query = "" }: Props) {
  const marks: [Span, name: string][] = changed.map((span) => [span, "word"]);
  let end = 0;
  for (const [, letter = "", length] of syntax.matchAll(/(\D)(\d+)/g)) {
    const span: Span = [end, (end += Number(length))];
    if (letter !== "_") marks.push([span, letter]);
  }
  const pattern = searchPattern(query, "g");
  for (const { index, 0: found } of pattern ? text.matchAll(pattern) : [])
    marks.push([[index, index + found.length], "match"]);

  // A line's carriage return is shown only where it is what changed.
  const isPlainEnd = text.endsWith("\r") && changed.at(-1)?.[1] !== text.length;
  const length = text.length - Number(isPlainEnd);
  const cuts = [...new Set([0, length, ...marks.flatMap(([span]) => span)])]
    .filter((cut) => cut <= length)
    .sort((a, b) => a - b);
  return (
    <>
      {cuts.slice(1).map((to, at) => {
        const from = cuts[at] ?? 0;
        const raw = text.slice(from, to);
        const shown = visibleCode(raw);
        const names = marks.flatMap(([[start, stop], name]) =>
          start <= from && to <= stop ? name : [],
        );
        if (shown !== raw) names.push("spelled");
        return names.length > 0 ? <span class={names.join(" ")}>{shown}</span> : shown;
      })}
    </>
  );
}
