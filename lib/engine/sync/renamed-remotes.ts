// `git remote rename`, `set-url` and `remove` know nothing of our refspec and our fetched refs.
import { groupBy, unique } from "../../core/collections.ts";
import { type Config, writeConfig } from "../../io/git/config.ts";
import type { RefUpdate } from "../../io/git/refs.ts";
import { configuredRemote, isAddressFolder } from "../../io/git/remote.ts";
import type { Repository } from "../../io/git/repository.ts";
import { addressOf } from "../../io/local/remote-records.ts";
import { fetchedPrefix, fetchRefspec } from "../../io/store/tips.ts";
import { archivesIn, holdArchives } from "./archives.ts";
import type { Clone } from "./clone.ts";
import { keepTips, removeRefs } from "./prune.ts";

const OUR_REFSPEC = /^\+refs\/.+\/\*:refs\/remote-reviews\/(.+)\/\*$/;

/** The refspecs that `setup` gave a remote under an earlier name, or for another `reviewRefs`. */
export function outdatedRefspecs(config: Config, remote: string): string[] {
  return config
    .all(`remote.${remote}.fetch`)
    .filter((refspec) => OUR_REFSPEC.test(refspec) && refspec !== fetchRefspec(config, remote));
}

/** The fetched refs by their folder. A remote's name may have slashes, so `names` are tried first. */
export function fetchedRefs(repo: Repository, names: readonly string[]): Map<string, string[]> {
  const longestFirst = [...names, ...repo.config.remotes].sort((a, b) => b.length - a.length);
  return groupBy(
    [...repo.refs.oids.keys()].filter((ref) => ref.startsWith("refs/remote-reviews/")),
    (ref) =>
      longestFirst.find((it) => ref.startsWith(fetchedPrefix(it))) ?? ref.split("/")[2] ?? "",
  );
}

/** Brings the fetched refs, the refspecs and the records in line with today's remotes. */
export async function followRemotes(clone: Clone): Promise<void> {
  const { repo, records } = clone;
  const { config } = repo;
  const renamed = new Map(
    config.remotes.flatMap((remote) =>
      outdatedRefspecs(config, remote).map(
        (it) => [OUR_REFSPEC.exec(it)?.[1] ?? "", remote] as const,
      ),
    ),
  );
  const addresses = new Map(records.folders);
  const ownerOf = (folder: string) => {
    const address = addresses.get(folder);
    return [renamed.get(folder), folder, ...(address ? config.remotes : [])].find(
      (name) =>
        name !== undefined &&
        config.remotes.includes(name) &&
        (!address || address === addressOf(config, configuredRemote(name))),
    );
  };
  const names = [...addresses.keys(), ...renamed.keys()];
  const folders = unique([...fetchedRefs(repo, names).keys(), ...addresses.keys()]);
  const owners = new Map(
    folders.filter((it) => !isAddressFolder(it)).map((it) => [it, ownerOf(it)]),
  );
  for (const [folder, owner] of owners) if (owner) clone.remember(configuredRemote(owner), folder);
  for (const [folder, owner = folder] of owners) {
    const address = addresses.get(folder) ?? addressOf(config, configuredRemote(owner));
    await clone.moveRefs((now) => holdArchives(now, address, archivesIn(now, folder)));
  }
  await clone.moveRefs((current) => moveFolders(current, fetchedRefs(current, names), owners));
  const owning = new Set(owners.values());
  for (const folder of owners.keys()) if (!owning.has(folder)) records.folders.delete(folder);
  if (!clone.dryRun && renamed.size > 0) {
    for (const remote of unique(renamed.values())) await mendRefspecs(repo, remote);
    await clone.reread();
  }
  clone.saveRecords();
}

/** Gives each folder's refs to its remote's folder. The tips of one that has no remote any more are kept. */
function moveFolders(
  repo: Repository,
  folders: Map<string, string[]>,
  owners: Map<string, string | undefined>,
): RefUpdate[] {
  const moved = new Map<string, RefUpdate>();
  const [leaving, unowned]: [string[], string[]] = [[], []];
  for (const [folder, owner] of owners) {
    if (owner === folder) continue;
    for (const old of folders.get(folder) ?? []) {
      const ref = owner && fetchedPrefix(owner) + old.slice(fetchedPrefix(folder).length);
      leaving.push(old);
      if (!ref || repo.refs.oids.has(ref) || moved.has(ref)) unowned.push(old);
      else moved.set(ref, { ref, from: null, to: repo.refs.oids.get(old) ?? null });
    }
  }
  return [...moved.values(), ...keepTips(repo, unowned), ...removeRefs(repo, leaving)];
}

async function mendRefspecs(repo: Repository, remote: string): Promise<void> {
  const [key, refspec] = [`remote.${remote}.fetch`, fetchRefspec(repo.config, remote)];
  if (!repo.config.all(key).includes(refspec)) await writeConfig(repo, "--add", key, refspec);
  for (const outdated of outdatedRefspecs(repo.config, remote))
    await writeConfig(repo, "--fixed-value", "--unset-all", key, outdated);
}
