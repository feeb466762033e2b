import { type Sketch, sketchOf } from "../../core/changeset/sketch.ts";
import { readIdentities } from "../../io/git/commit-identities.ts";
import type { Repository } from "../../io/git/repository.ts";
import type { Code } from "./code.ts";

/** How many of a change's newest commits are looked at. */
const MOST_COMMITS = 1000;

/**
 * The sketch of code that this clone has.
 * @param paths the files whose lines count, if not all
 * @param earlier the commits that its branch was at before
 */
export async function readSketch(
  repo: Repository,
  code: Code,
  { paths, earlier }: { paths?: readonly string[]; earlier?: Promise<string[]> | undefined } = {},
): Promise<Sketch> {
  const { base, head } = code;
  return sketchOf(
    ...(await Promise.all([
      head === null || head === base ? new Map() : readIdentities(repo, base, head, MOST_COMMITS),
      code.files({ paths, context: 0 }),
      earlier,
    ])),
  );
}
