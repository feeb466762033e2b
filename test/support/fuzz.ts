import fc from "fast-check";
import { ReviewError } from "../../lib/core/error.ts";

/** Short and the same on every run, unless FUZZ_RUNS and FUZZ_SEED ask for more. */
export const FUZZ = {
  numRuns: Number(process.env.FUZZ_RUNS ?? 500),
  seed: Number(process.env.FUZZ_SEED ?? 1),
};

/** The result, or undefined after a named error. Any other failure is a crash, and goes on up. */
export function resultOrNamedError(read) {
  try {
    return read();
  } catch (error) {
    if (error instanceof ReviewError && error.code !== "internal") return undefined;
    throw error;
  }
}

/** Sound texts with pieces cut out, repeated or put in. */
export function damagedText(samples, pieces) {
  const piece = fc.oneof(
    fc.constantFrom("", ...pieces),
    fc.string({ unit: "binary", maxLength: 3 }),
  );
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(12), piece), { maxLength: 4 });
  return fc
    .tuple(fc.constantFrom(...samples), edits)
    .map(([sample, list]) =>
      list.reduce(
        (text, [at, cut, put]) =>
          text.slice(0, at % (text.length + 1)) + put + text.slice((at % (text.length + 1)) + cut),
        sample,
      ),
    );
}

/** Sound JSON values with one part replaced by any other. */
export function damagedJson(samples) {
  const slots = (value) =>
    typeof value === "object" && value
      ? Object.keys(value).flatMap((key) => [[value, key], ...slots(value[key])])
      : [];
  const odd = fc.constantFrom(undefined, null, "", -1, 0, 2 ** 53, "__proto__", "../x", [], {});
  return fc
    .tuple(fc.constantFrom(...samples), fc.nat(), fc.oneof(odd, fc.jsonValue({ maxDepth: 2 })))
    .map(([sample, at, value]) => {
      const copy = structuredClone(sample);
      const all = slots(copy);
      const [owner, key] = all[at % all.length];
      owner[key] = value;
      return copy;
    });
}
