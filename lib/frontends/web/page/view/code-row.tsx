import { Component } from "preact";
import type { DiffLine, Hunk, Side } from "../../../../core/changeset/changeset.ts";
import { hunkRange, SIGNS } from "../../../../core/changeset/diff-lines.ts";
import { changedWords, type Span } from "../../../../core/changeset/word-diff.ts";
import { plural } from "../../../../core/text/wording.ts";
import { visibleLine } from "../../../../formats/text/visible.ts";
import { isLong, rowKey, shownPart } from "../../../model/long-lines.ts";
import type { FileCode } from "../../protocol.ts";
import { dragTo, startDrag } from "../state/compose.ts";
import { EXPAND_BY, expandGap } from "../state/navigate.ts";
import type { ItemOf, Part } from "../state/parts.ts";
import { redraw } from "../state/redraw.ts";
import type { ReviewPage } from "../state/review-page.ts";
import { classes, IconButton } from "./bits.tsx";
import { CodeText } from "./code-text.tsx";

/** How much of a long line is shown at once: about ten rows of one half. */
const PART_LENGTH = 600;

const wordsByPiece = new WeakMap<Hunk, Map<DiffLine, Span[] | undefined>>();

function wordsOf(line: DiffLine, piece: Hunk | null): Span[] | undefined {
  if (!piece || line.kind === "context") return undefined;
  if (!wordsByPiece.has(piece)) {
    const spans = changedWords(piece.lines);
    wordsByPiece.set(piece, new Map(piece.lines.map((it, at) => [it, spans[at]])));
  }
  return wordsByPiece.get(piece)?.get(line);
}

interface Props {
  page: ReviewPage;
  partKey: string;
  path: string;
  item: ItemOf<"code">;
  syntax: FileCode["syntax"] | undefined;
  split: boolean;
  /** The half that is selected or commented on. */
  selected: Side | null;
  query: string;
  turns: number;
}

/** One line of the diff, or two side by side. It is drawn again only if its props change. */
export class CodeRow extends Component<Props> {
  override shouldComponentUpdate(next: Props): boolean {
    return (Object.keys(next) as (keyof Props)[]).some((name) => next[name] !== this.props[name]);
  }

  override render() {
    const { item, split, selected, page, partKey } = this.props;
    const onMouseEnter = () => dragTo(page, { part: partKey, item: item.key });
    const half = (line: DiffLine | null, sides: Side[], isSelected: boolean) => (
      <div
        class={classes("line", line?.kind ?? "blank", isSelected && "selected")}
        onMouseEnter={onMouseEnter}
      >
        {line && this.#numbers(line, sides)}
        {line && <span class="sign">{SIGNS[line.kind]}</span>}
        {line && this.#text(line)}
      </div>
    );
    if (!split) return half(item.new ?? item.old, ["old", "new"], selected !== null);
    return (
      <div class="halves">
        {half(item.old, ["old"], selected === "old")}
        {half(item.new, ["new"], selected === "new")}
      </div>
    );
  }

  #numbers(line: DiffLine, sides: Side[]) {
    const { page, partKey, item } = this.props;
    const side = sides.findLast((it) => line[it] !== null) ?? "new";
    const start = (event: MouseEvent) => {
      if (event.button !== 0) return;
      event.preventDefault();
      startDrag(page, { part: partKey, item: item.key }, side, event.shiftKey);
    };
    // A screen reader's click comes without a press.
    const click = (event: MouseEvent) =>
      event.detail === 0 && (start(event), dispatchEvent(new Event("mouseup")));
    const name = `${line.kind === "context" ? "" : `${line.kind} `}line ${line[side]}`;
    return (
      <button
        class="numbers"
        tabIndex={-1}
        aria-label={`Comment on ${name}`}
        onMouseDown={start}
        onClick={click}
      >
        {sides.map((it) =>
          it === side ? <span>{line[it]}</span> : <span data-number={line[it]} />,
        )}
      </button>
    );
  }

  #text(line: DiffLine) {
    const { page, path, item, syntax, query, turns } = this.props;
    const Tag = ({ added: "ins", removed: "del", context: "span" } as const)[line.kind];
    const ending = line.noNewline && <span class="aside">No line end</span>;
    if (!isLong(line)) {
      const colours = line.new === null ? syntax?.old[line.old ?? 0] : syntax?.new[line.new];
      return (
        <Tag class="text">
          <CodeText
            text={line.text}
            syntax={colours}
            changed={wordsOf(line, item.piece)}
            query={query}
          />
          {ending}
        </Tag>
      );
    }
    const { part, changed } = shownPart(line, item.piece, turns, PART_LENGTH);
    const turn = () => (page.turns.set(rowKey(path, item), turns + 1), redraw());
    return (
      <Tag class="text">
        <CodeText text={line.text.slice(...part)} changed={changed} query={query} />
        <button class="aside" onClick={turn}>
          Characters {part[0] + 1} to {part[1]} of {line.text.length}. Show the next
        </button>
      </Tag>
    );
  }
}

export function Gap({ page, part, item }: { page: ReviewPage; part: Part; item: ItemOf<"gap"> }) {
  const { at, end, before } = item;
  const count = end === null ? Infinity : end - at + 1;
  const isLast = end === null || end === part.code?.lines?.length;
  const show = (which: "top" | "bottom" | "all") => () => expandGap(page, part, item, which);
  const all = count === Infinity ? "the rest" : plural(count, "hidden line");
  return (
    <div class="gap">
      <span class="expanders">
        {count <= EXPAND_BY && (
          <IconButton icon="unfold" label={`Expand ${all}`} onClick={show("all")} />
        )}
        {count > EXPAND_BY && at > 1 && (
          <IconButton icon="fold-down" label="Expand down" onClick={show("top")} />
        )}
        {count > EXPAND_BY && (!isLast || at === 1) && (
          <IconButton icon="fold-up" label="Expand up" onClick={show("bottom")} />
        )}
      </span>
      <span class="clipped">{before && `${hunkRange(before)} ${visibleLine(before.section)}`}</span>
      <button class="quiet" onClick={show("all")}>
        Show {all}
      </button>
    </div>
  );
}
