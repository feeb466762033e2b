import { groupBy, unique } from "../collections.ts";
import { pathHash } from "../digest.ts";
import { memoize, once } from "../memoize.ts";
import { type Anchor, quotedLines } from "./anchor.ts";
import { hasLetters, keyOf, sumOf, type Text } from "./text.ts";

/**
 * The most files that an anchor lists twins in, to keep it small. Those with most of its lines are the
 * ones that could be mistaken for it.
 */
const MOST_TWIN_FILES = 16;

/** How many anchors are served by a scan of the files. For more, one index of them is quicker. */
const MOST_SCANS = 8;
/** The most quoted lines that one scan looks for. Its pattern grows with each. */
const MOST_PROBES = 100;

type Files = ReadonlyMap<string, readonly string[]>;

/** The key of each quoted line. Empty for blank lines and bare brackets, which have twins everywhere. */
function quotedKeys(anchor: Anchor): string[] {
  return (quotedLines(anchor)?.lines ?? []).map((line) => (hasLetters(line) ? keyOf(line) : ""));
}

/** The measure that `Anchor.twins` records: the length of the quoted lines in a file, each time they occur. */
export function quotedLength(anchor: Anchor, file: Text): number {
  return sumOf(unique(quotedKeys(anchor)), (key) => file.withKey(key).length * key.length);
}

/**
 * Adds to an anchor where its lines stand a second time, in numbers that disclose no code. A clone
 * that never had this version could not otherwise tell such a twin from the noted code after a move.
 * @param files the files that the change touches, and the noted ones
 */
export function twinRecorder(files: Files): (anchor: Anchor) => Anchor {
  const everyLine = once(() => countLines(files));
  let served = 0;
  const hashOf = memoize(pathHash);
  return (anchor) => {
    const isShared = anchor.commit !== null;
    if (anchor.text === null || (isShared && files.size === Number(files.has(anchor.path))))
      return anchor;
    const keys = quotedKeys(anchor);
    const holders =
      served++ < MOST_SCANS && keys.length <= MOST_PROBES
        ? countLines(files, probeFor(anchor))
        : everyLine();
    const held = unique(keys).flatMap((key) =>
      [...(holders.get(key) ?? [])].flatMap(([path, count]) =>
        path === anchor.path ? [] : { path, length: count * key.length },
      ),
    );
    const twins = [...groupBy(held, ({ path }) => path)]
      .map(([path, all]) => [path, sumOf(all, ({ length }) => length)] as const)
      .sort(([, a], [, b]) => b - a)
      .slice(0, MOST_TWIN_FILES)
      .map(([path, length]) => [hashOf(path), length] as const);
    // A committed file is shared whole, so its own twins are there to see.
    const repeated = isShared
      ? []
      : keys.flatMap((key, at) => ((holders.get(key)?.get(anchor.path) ?? 0) > 1 ? at : []));
    return {
      ...anchor,
      ...(twins.length > 0 && { twins: Object.fromEntries(twins) }),
      ...(repeated.length > 0 && { repeated }),
    };
  };
}

/** Matches the lines that have the longest word of a quoted line, as any twin of it does. */
function probeFor(anchor: Anchor): RegExp {
  const longestWord = (line: string) =>
    (line.slice(0, 500).match(/\w+/g) ?? [""]).reduce((a, b) => (b.length > a.length ? b : a));
  return new RegExp(
    unique((quotedLines(anchor)?.lines ?? []).filter(hasLetters).map(longestWord)).join("|"),
  );
}

/** By key, how often each file has a line. */
function countLines(files: Files, probe?: RegExp): Map<string, Map<string, number>> {
  const byKey = new Map<string, Map<string, number>>();
  for (const [path, lines] of files) {
    for (const line of lines) {
      const key = probe && !probe.test(line) ? "" : keyOf(line);
      if (key === "") continue;
      const counts = byKey.get(key) ?? new Map<string, number>();
      byKey.set(key, counts.set(path, (counts.get(path) ?? 0) + 1));
    }
  }
  return byKey;
}
