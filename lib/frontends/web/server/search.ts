import type { ChangedFile } from "../../../core/changeset/changeset.ts";
import { searchPattern } from "../../model/search.ts";
import type { CodeHit } from "../protocol.ts";

const MOST_HITS = 2000;
const SHOWN = { before: 20, characters: 120 };

/** The first lines of the diff that have the text, and how many have it in all. */
export function searchCode(files: readonly ChangedFile[], query: string) {
  const pattern = searchPattern(query);
  const hits: CodeHit[] = [];
  let total = 0;
  for (const { path, hunks } of files) {
    for (const line of hunks.flatMap(({ lines }) => lines)) {
      const at = pattern ? line.text.search(pattern) : -1;
      if (at < 0 || ++total > MOST_HITS) continue;
      const side = line.new === null ? "old" : "new";
      const from = Math.max(0, at - SHOWN.before);
      const text = line.text.slice(from, from + SHOWN.characters).trim();
      hits.push({ path, side, line: line[side] ?? 0, text });
    }
  }
  return { hits, total };
}
