import { extname } from "node:path";
import { wholeText } from "../../core/changeset/content.ts";
import { Snapshot } from "../../io/git/snapshot.ts";
import type { ReviewOnCode } from "../open/open-review.ts";
import { sizer } from "./changed-texts.ts";

/** The most files that are searched for twins. Few reviews change more, and adding a note must stay quick. */
const MOST_FILES = 64;
/** The most bytes of them, for the same reason: that many files of ordinary size. */
const MOST_BYTES = 512 * 1024;

/** The other changed files in which noted lines may have twins, those of the same kind first. */
export async function twinFiles(
  { repo, code }: ReviewOnCode,
  noted: readonly string[],
): Promise<Map<string, string[]>> {
  const files = code.new;
  if (!(files instanceof Snapshot) || noted.length === 0) return new Map();
  const [own, kinds] = [new Set(noted), new Set(noted.map((path) => extname(path)))];
  const paths = code.changedPaths
    .filter((path) => !own.has(path))
    .sort((a, b) => Number(kinds.has(extname(b))) - Number(kinds.has(extname(a))))
    .slice(0, MOST_FILES);
  const entries = await Promise.all(paths.map((path) => files.entry(path)));
  const sizeOf = await sizer(repo, files, entries);
  let left = MOST_BYTES;
  const fitting = paths.filter((_, at) => {
    const size = sizeOf(entries[at] ?? null);
    return size <= left && (left -= size) >= 0;
  });
  return new Map(
    [...(await files.read(fitting))].map(([path, content]) => [path, wholeText(content) ?? []]),
  );
}
