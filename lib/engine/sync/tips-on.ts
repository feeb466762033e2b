import { ARCHIVE } from "../../formats/store/archive.ts";
import type { Remote } from "../../io/git/remote.ts";
import type { Repository } from "../../io/git/repository.ts";
import { fetchRefs, listRemoteRefs } from "../../io/git/transport.ts";
import { Archive } from "../../io/store/archive.ts";
import { remotePrefix } from "../../io/store/tips.ts";
import type { SentTip } from "./unsent.ts";

/** What a remote has of one review now, in its refs and in its archives. Objects are fetched, and no ref moves. */
export async function tipsOn(
  repo: Repository,
  { remote, name }: Remote,
  review: string,
): Promise<SentTip[] | { failure: string }> {
  const prefix = remotePrefix(repo.config, name);
  const archives = `${prefix}${ARCHIVE}/`;
  const listed = await listRemoteRefs(repo, remote, `${prefix}${review}/`, archives);
  if ("failure" in listed) return listed;
  const known = new Set(repo.refs.oids.values());
  const unknown = [...listed].flatMap(([ref, oid]) => (known.has(oid) ? [] : ref));
  const failure =
    unknown.length > 0 ? await fetchRefs(repo, { remote }, unknown, { objectsOnly: true }) : null;
  if (failure !== null) return { failure };
  const tips = [...listed].map(async ([ref, oid]): Promise<SentTip[]> => {
    if (!ref.startsWith(archives)) return [{ oid }];
    const trees = (await Archive.read(repo.objects, oid))?.treesOf(review) ?? [];
    return trees.map((tree) => ({ oid: tree, archived: true }));
  });
  return (await Promise.all(tips)).flat();
}
