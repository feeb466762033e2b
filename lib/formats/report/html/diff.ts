import {
  type ChangedFile,
  type DiffLine,
  type Hunk,
  Side,
} from "../../../core/changeset/changeset.ts";
import { hunkRange } from "../../../core/changeset/diff-lines.ts";
import { changedWords, type Span } from "../../../core/changeset/word-diff.ts";
import { groupBy } from "../../../core/collections.ts";
import type { NoteView } from "../../../core/review/view.ts";
import type { Highlighter, Token } from "../../text/highlight.ts";
import { type Content, type Markup, markup } from "./markup.ts";
import { threadMarkup } from "./thread.ts";

/** A file's hunks with each thread below its last line. Threads that have no line there come first. */
export function diffMarkup(
  file: ChangedFile | undefined,
  notes: readonly NoteView[],
  highlight: Highlighter,
): Markup {
  const hunks = file?.hunks ?? [];
  const shown = new Set(hunks.flatMap(({ lines }) => lines.flatMap(keysOf)));
  const byLine = groupBy(notes, ({ anchor }) => {
    const { side, start, end } = anchor?.current ?? {};
    return shown.has(`${side} ${start}`) && shown.has(`${side} ${end}`) ? `${side} ${end}` : null;
  });
  const noted = new Set<string>();
  for (const { anchor, status } of notes) {
    const { side, start, end } = anchor?.current ?? {};
    if (status === "open" && start && end && shown.has(`${side} ${end}`))
      for (let line = start; line <= end; line++) noted.add(`${side} ${line}`);
  }
  const threads = (list: NoteView[] | undefined, quotes: boolean) =>
    list &&
    markup`<div class="threads">${list.map((note) => threadMarkup(note, { quotes }))}</div>`;
  const rows = hunks.map((hunk) => {
    const [tokens, words] = [tokensOf(file?.path ?? "", hunk, highlight), changedWords(hunk.lines)];
    return [
      markup`<div class="hunk">${hunkRange(hunk)} ${hunk.section}</div>\n`,
      hunk.lines.map((line, at) => [
        markup`<div class="line ${line.kind}${keysOf(line).some((key) => noted.has(key)) && " noted"}"><i>${line.old}</i><i>${line.new}</i><code>${painted(tokens.get(line) ?? [], words[at] ?? [])}</code></div>\n`,
        line.noNewline && markup`<div class="hunk">No newline at end of file</div>`,
        keysOf(line).map((key) => threads(byLine.get(key), false)),
      ]),
    ];
  });
  return markup`${threads(byLine.get(null), true)}${rows}`;
}

function keysOf(line: DiffLine): string[] {
  return Side.options.flatMap((side) => (line[side] === null ? [] : `${side} ${line[side]}`));
}

/**
 * A hunk's tokens. Each side is highlighted as a text of its own, so that a string or comment can span
 * lines.
 */
function tokensOf(path: string, { lines }: Hunk, highlight: Highlighter): Map<DiffLine, Token[]> {
  return new Map(
    Side.options.flatMap((side) => {
      const own = lines.filter((line) => line[side] !== null);
      const tokens = highlight(
        path,
        own.map(({ text }) => text.replace(/\r$/, "")),
      );
      return own.map((line, at) => [line, tokens[at] ?? []] as const);
    }),
  );
}

function painted(tokens: readonly Token[], changed: readonly Span[]): Content {
  let offset = 0;
  return tokens.map(({ text, kind }) => {
    const [first, last] = [offset, (offset += text.length)];
    const parts: Content[] = [];
    let done = 0;
    for (const [start, end] of changed) {
      if (end <= first || start >= last) continue;
      const from = Math.max(0, start - first);
      parts.push(
        text.slice(done, from),
        markup`<mark>${text.slice(from, (done = end - first))}</mark>`,
      );
    }
    parts.push(text.slice(done));
    return kind ? markup`<span class="${kind}">${parts}</span>` : parts;
  });
}
