/** Remembers a pure function's last result for each first argument, for as long as that lives. */
export function memo<Subject extends object, Rest extends unknown[], Result>(
  compute: (subject: Subject, ...rest: Rest) => Result,
  dependencies: (...rest: Rest) => unknown[] = (...rest) => rest,
): (subject: Subject, ...rest: Rest) => Result {
  const known = new WeakMap<Subject, { given: unknown[]; result: Result }>();
  return (subject, ...rest) => {
    const [last, given] = [known.get(subject), dependencies(...rest)];
    if (last?.given.every((it, index) => it === given[index])) return last.result;
    const result = compute(subject, ...rest);
    known.set(subject, { given, result });
    return result;
  };
}
