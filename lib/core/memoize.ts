/** Computes on the first call, and gives that result ever after. */
export function once<Value>(compute: () => Value): () => Value {
  let memo: { value: Value } | undefined;
  return () => (memo ??= { value: compute() }).value;
}

/** Computes once for each argument. */
export function memoize<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as Value;
  };
}

/** Keeps a few results by name, each for as long as what it was computed from stays the same. */
export class Cache {
  readonly #most: number;
  /** The least recently used first. */
  readonly #kept = new Map<string, { inputs: readonly unknown[]; result: Promise<unknown> }>();

  constructor(most: number) {
    this.#most = most;
  }

  /** @param inputs compared by identity with those of the kept result. A failure is not kept. */
  get<Result>(
    name: string,
    inputs: readonly unknown[],
    compute: () => Promise<Result>,
  ): Promise<Result> {
    const old = this.#kept.get(name);
    const stands = old?.inputs.every((input, at) => input === inputs[at]);
    const entry = old && stands ? old : { inputs, result: compute() };
    this.#kept.delete(name);
    this.#kept.set(name, entry);
    const [oldest = ""] = this.#kept.keys();
    if (this.#kept.size > this.#most) this.#kept.delete(oldest);
    if (!stands)
      entry.result.catch(() => this.#kept.get(name) === entry && this.#kept.delete(name));
    return entry.result as Promise<Result>;
  }
}
