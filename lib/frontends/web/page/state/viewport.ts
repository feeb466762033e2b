// Which rows of the page are drawn, and where. Only those near the screen are; the others are blank space
// of their measured or likely height. Whenever a height changes, a row on the screen keeps its place.
import { HEADING, type Item, type Part } from "./parts.ts";

/** Pixels: the space above each part, the heading that sticks, and what is drawn beyond the screen. */
const [GAP, STICKY, BEYOND] = [16, 44, 500];

export interface RowId {
  part: string;
  item: string;
}

/** A row, and how far below its top the screen starts. */
export interface Anchor extends RowId {
  offset: number;
}

export type Alignment = "start" | "center" | "nearest";

/** The rows `from` up to `to` of a part, and the blank space around them. The heading is always drawn. */
export interface Slice {
  part: Part;
  items: Item[];
  above: number;
  below: number;
}

export interface Frame {
  above: number;
  slices: Slice[];
  below: number;
}

export class Viewport {
  top = 0;
  height = 0;
  /** The row to keep in its place before any other, if it is on the screen. */
  preferred: RowId | null = null;

  #parts: Part[] = [];
  /** Of each part, and then of the end. */
  #tops = [0];
  readonly #measured = new Map<string, Map<string, number>>();
  readonly #totals = new Map<string, { guess: number; height: number }>();
  /** Of each item from its part's top, and then of the end. */
  readonly #offsets = new WeakMap<Part, number[]>();
  #anchors: Anchor[] = [];
  #wanted: (RowId & { align: Alignment }) | null = null;
  #restored: Anchor | null = null;

  scrollTo(row: RowId, align: Alignment): void {
    this.#wanted = { ...row, align };
  }

  /** Goes back to what `anchor` was. */
  restore(anchor: Anchor): void {
    this.#restored = anchor;
  }

  get anchor(): Anchor | undefined {
    return this.#anchorsNow(null)[0];
  }

  /** The rows on the screen, from the top. */
  visible(): (RowId & { top: number })[] {
    const [from, to] = [this.top + STICKY, this.top + this.height];
    return this.#within(this.top, to).flatMap(([part, top]) => {
      const offsets = this.#offsets.get(part);
      if (!offsets) return [];
      const [first, end] = rangeOf(
        offsets,
        (top + GAP < this.top ? from : this.top) - top,
        to - top,
      );
      return part
        .items()
        .slice(first, end)
        .map(({ key }, at) => ({
          part: part.key,
          item: key,
          top: top + (offsets[first + at] ?? 0),
        }));
    });
  }

  isVisible({ part, item }: RowId): boolean {
    return this.visible().some((it) => it.part === part && (it.item === item || item === HEADING));
  }

  /** The parts on the screen and within `screens` of it. */
  near(screens: number): Part[] {
    const reach = screens * this.height;
    return this.#within(this.top - reach, this.top + this.height + reach).map(([part]) => part);
  }

  /** Notes which rows are on the screen. It is called before anything that may move them. */
  hold(top: number, height: number): void {
    [this.top, this.height] = [top, height];
    this.#anchors = this.#restored ? [this.#restored] : this.#anchorsNow(this.preferred);
    this.#restored = null;
  }

  /** What to draw of these parts. */
  frame(parts: Part[]): Frame {
    this.#parts = parts;
    for (let isNew = true; isNew;) {
      this.#place();
      const fresh = this.#drawn().filter(([part]) => !this.#offsets.has(part));
      for (const [part] of fresh) this.#layOut(part);
      isNew = fresh.length > 0;
    }
    const drawn = this.#drawn();
    const slices = drawn.map(([part, top]) => {
      const offsets = this.#layOut(part);
      const at = (index: number) => offsets[index] ?? 0;
      const range = rangeOf(
        offsets,
        this.top - BEYOND - top,
        this.top + this.height + BEYOND - top,
      );
      const [first = 1, end = 1] = range.map((index) => Math.max(1, index));
      const [heading] = part.items();
      const items = [...(heading ? [heading] : []), ...part.items().slice(first, end)];
      return { part, items, above: at(first) - at(1), below: at(offsets.length - 1) - at(end) };
    });
    const [first, last] = [drawn[0], drawn.at(-1)];
    const bottom = last ? last[1] + this.#heightOf(last[0]) : 0;
    return { above: first?.[1] ?? 0, slices, below: (this.#tops.at(-1) ?? 0) - bottom };
  }

  /** Takes the heights of what was drawn, and says whether any was news. `top` is then where to be. */
  measure(rows: Iterable<[part: Part, item: Item, height: number]>): boolean {
    const changed = new Set<Part>();
    for (const [part, item, height] of rows) {
      const known = this.#measured.get(part.key) ?? new Map<string, number>();
      if (Math.abs((known.get(item.key) ?? item.guess) - height) < 0.1) continue;
      this.#measured.set(part.key, known.set(item.key, height));
      changed.add(part);
    }
    for (const part of changed) {
      this.#offsets.delete(part);
      this.#layOut(part);
    }
    this.#place();
    this.#wanted = null;
    return changed.size > 0;
  }

  #anchorsNow(preferred: RowId | null): Anchor[] {
    const rows = this.visible().map(({ top, ...row }) => ({ ...row, offset: this.top - top }));
    const isPreferred = (it: RowId) => it.part === preferred?.part && it.item === preferred.item;
    const parts = this.#within(this.top, this.top + 1).map(([{ key }, top]) => ({
      part: key,
      item: HEADING,
      offset: this.top - top - GAP,
    }));
    return [
      ...rows.filter(isPreferred),
      ...rows.filter(({ item }) => item !== "loading"),
      ...parts,
    ];
  }

  /** Works out the parts' tops, and from them where the screen has to be. */
  #place(): void {
    for (const { part } of [...this.#anchors.slice(0, 1), ...(this.#wanted ? [this.#wanted] : [])])
      for (const it of this.#parts) if (it.key === part) this.#layOut(it);
    this.#tops = [0];
    for (const part of this.#parts)
      this.#tops.push((this.#tops.at(-1) ?? 0) + this.#heightOf(part));
    for (const anchor of this.#anchors) {
      const found = this.#find(anchor);
      if (!found) continue;
      this.top = found.top + anchor.offset;
      break;
    }
    const wanted = this.#wanted && this.#find(this.#wanted);
    if (this.#wanted && wanted) {
      const { top, height } = wanted;
      const start = this.#wanted.item === HEADING ? top - GAP / 2 : top - STICKY - GAP;
      const end = top + height + GAP * 2 - this.height;
      const best = { start, center: top + height / 2 - this.height / 2.5, nearest: this.top };
      this.top = Math.min(start, Math.max(end, best[this.#wanted.align]));
    }
    this.top = Math.max(0, Math.min(this.top, (this.#tops.at(-1) ?? 0) - STICKY));
  }

  #find(row: RowId): { top: number; height: number } | null {
    const index = this.#parts.findIndex(({ key }) => key === row.part);
    const part = this.#parts[index];
    const at = part?.items().findIndex(({ key }) => key === row.item) ?? -1;
    if (!part || at < 0) return null;
    const [top = 0, bottom = 0] = this.#layOut(part).slice(at, at + 2);
    return { top: (this.#tops[index] ?? 0) + top, height: bottom - top };
  }

  #layOut(part: Part): number[] {
    let offsets = this.#offsets.get(part);
    if (offsets) return offsets;
    const known = this.#measured.get(part.key);
    let height = GAP;
    offsets = [GAP, ...part.items().map(({ key, guess }) => (height += known?.get(key) ?? guess))];
    this.#offsets.set(part, offsets);
    this.#totals.set(part.key, { guess: part.guess, height });
    return offsets;
  }

  #heightOf({ key, guess }: Part): number {
    const total = this.#totals.get(key);
    return total?.guess === guess ? total.height : GAP + guess;
  }

  #drawn() {
    return this.#within(this.top - BEYOND, this.top + this.height + BEYOND);
  }

  #within(from: number, to: number): [Part, top: number][] {
    const [first, end] = rangeOf(this.#tops, from, to);
    return this.#parts.slice(first, end).map((part, at) => [part, this.#tops[first + at] ?? 0]);
  }
}

/** Of the spans between these ascending edges, the first that reaches past `from` and the first at or past `to`. */
function rangeOf(edges: readonly number[], from: number, to: number): [number, number] {
  const countUpTo = (limit: number) => {
    let [low, high] = [0, edges.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((edges[middle] ?? 0) <= limit) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return [Math.max(0, countUpTo(from) - 1), Math.min(edges.length - 1, countUpTo(to - 1))];
}
