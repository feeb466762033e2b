import { groupBy } from "../collections.ts";

type Keys = string | null | undefined | readonly (string | null | undefined)[];

/** Pairs what a file holds with what a review has, each at most once, by one kind of evidence after another. */
export class Matcher<Theirs, Ours> {
  readonly pairs = new Map<Theirs, Ours>();
  readonly #theirs: readonly Theirs[];
  readonly #free: Set<Ours>;

  constructor(theirs: readonly Theirs[], ours: readonly Ours[]) {
    this.#theirs = theirs;
    this.#free = new Set(ours);
  }

  get unpaired(): Ours[] {
    return [...this.#free];
  }

  /** Pairs those that are left and share a key, unless `mayPair` objects. Equals pair up in order. */
  by(
    theirKeys: (item: Theirs) => Keys,
    ourKeys: (item: Ours) => Keys,
    mayPair: (theirs: Theirs, ours: Ours) => boolean = () => true,
  ): this {
    if (this.#free.size === 0 || this.pairs.size === this.#theirs.length) return this;
    const keyed = this.unpaired.flatMap((ours) =>
      listed(ourKeys(ours)).map((key) => ({ key, ours })),
    );
    const waiting = groupBy(keyed.reverse(), ({ key }) => key);
    for (const theirs of this.#theirs) {
      if (this.pairs.has(theirs)) continue;
      for (const key of listed(theirKeys(theirs))) {
        if (this.#take(theirs, waiting.get(key) ?? [], mayPair)) break;
      }
    }
    return this;
  }

  #take(
    theirs: Theirs,
    stack: { ours: Ours }[],
    mayPair: (theirs: Theirs, ours: Ours) => boolean,
  ): boolean {
    const at = stack.findLastIndex(({ ours }) => this.#free.has(ours) && mayPair(theirs, ours));
    const [next] = at < 0 ? [] : stack.splice(at, 1);
    if (!next) return false;
    this.#free.delete(next.ours);
    this.pairs.set(theirs, next.ours);
    return true;
  }
}

function listed(keys: Keys): string[] {
  return [keys].flat().filter((key) => typeof key === "string");
}

/** Several values as one key. */
export function keyOf(...values: unknown[]): string {
  return JSON.stringify(values);
}
