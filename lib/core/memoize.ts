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
