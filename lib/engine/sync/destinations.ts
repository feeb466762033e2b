import { unique } from "../../core/collections.ts";
import { branchTip } from "../../io/git/head.ts";
import { configuredRemote, pushRemote } from "../../io/git/remote.ts";
import type { Seen } from "../../io/local/remote-records.ts";
import { tipsOf } from "../../io/store/tips.ts";
import { readTrailers } from "../catalog/tip-message.ts";
import type { Clone } from "./clone.ts";
import { ownTips } from "./unsent.ts";

/** What decides where one review is sent. */
export interface DestinationFacts {
  /** What each remote was seen to have of it. */
  seen: Map<string, Seen>;
  /** Where `git push` sends its branch, if this clone has that. */
  pushedTo: string | undefined;
  /** Where it goes if nothing else says. */
  otherwise: string | undefined;
}

/**
 * A review goes to the remotes that others' part of it came from. One that began here goes where its branch is
 * pushed, and once the branch is gone, where it went before.
 */
export function chooseDestinations({ seen, pushedTo, otherwise }: DestinationFacts): string[] {
  const fetchedFrom = [...seen].flatMap(([remote, { others }]) => (others ? [remote] : []));
  if (fetchedFrom.length > 0)
    return unique([...fetchedFrom, ...(pushedTo && seen.has(pushedTo) ? [pushedTo] : [])]);
  if (pushedTo) return [pushedTo];
  if (seen.size > 0) return [...seen.keys()];
  return otherwise ? [otherwise] : [];
}

/** Where one review is sent, by the names of remotes. */
export interface Destination {
  remotes: string[];
  /** Where it would go if no one else had written to it. */
  home: string[];
  /** Where this clone's part of it has been. */
  sentTo: string[];
  /** Its local branch. */
  branch: string | undefined;
}

/** Where each review is sent. No review is read for it. */
export async function destinationsOf(
  clone: Clone,
  ids: readonly string[],
): Promise<Map<string, Destination>> {
  const { repo } = clone;
  const { config } = repo;
  const bound = new Map(
    [...config.bySubsection("branch", "review")].map(([local, id]) => [id, local]),
  );
  const usual = pushRemote(config, null) ?? pushRemote(config, repo.refs.current);
  const choose = async (id: string) => {
    const [tip] = [...ownTips(repo, tipsOf(repo, id)), ...tipsOf(repo, id)];
    const name = tip && (await readTrailers(repo, tip)).branch;
    const local = [bound.get(id), name].find((it) => it !== undefined && branchTip(repo, it));
    const withBranch = [usual, ...config.remotes].find((remote) =>
      repo.refs.oids.has(`refs/remotes/${remote}/${name ?? ""}`),
    );
    const seen = new Map<string, Seen>();
    for (const remote of config.remotes) {
      const record = clone.seen(configuredRemote(remote), id);
      if (record) seen.set(remote, record);
    }
    const pushedTo = local === undefined ? undefined : pushRemote(config, local);
    const facts = { seen, pushedTo, otherwise: withBranch ?? usual };
    const sentTo = [...seen].flatMap(([remote, { own }]) => (own === null ? [] : remote));
    const alone = new Map(sentTo.map((remote) => [remote, { own: null, others: false }]));
    const home = chooseDestinations({ ...facts, seen: alone });
    return [id, { remotes: chooseDestinations(facts), home, sentTo, branch: local }] as const;
  };
  return new Map(await Promise.all(ids.map(choose)));
}
