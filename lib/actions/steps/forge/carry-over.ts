import { createAnchor, type Place } from "../../../core/anchor/anchor.ts";
import { reanchor } from "../../../core/anchor/reanchor.ts";
import { wholeText } from "../../../core/changeset/content.ts";
import type { Repository } from "../../../io/git/repository.ts";
import { Snapshot } from "../../../io/git/snapshot.ts";

/** Where lines of one commit are in the same file of another. Null if they are gone, or either commit is not here. */
export async function carryOver(
  repo: Repository,
  place: Place,
  from: string,
  to: string,
): Promise<Place | null> {
  const { path } = place;
  const read = async (commit: string) => (await new Snapshot(repo, commit).read([path])).get(path);
  const [old, now] = await Promise.all([read(from), read(to)]);
  const [before, after] = [wholeText(old), wholeText(now)];
  const anchor = old && createAnchor(place, old, { commit: from, hunkFingerprint: null });
  if (!anchor || !before || !after) return null;
  return (
    reanchor([anchor], { start: 1, lines: before }, { path, before, after })[0]?.current ?? null
  );
}
