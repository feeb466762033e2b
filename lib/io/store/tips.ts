import { groupBy } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";
import { isReviewId } from "../../core/review/ids.ts";
import { action, phrase, type Sentence } from "../../core/text/phrase.ts";
import type { Config } from "../git/config.ts";
import type { Refs } from "../git/refs.ts";

/** One writer's latest commit for a review, under one of the three names that it may have here. */
export interface Tip {
  ref: string;
  oid: string;
  review: string;
  writer: string;
  /** The remote that it was fetched from, or null. */
  remote: string | null;
}

export interface Catalog {
  /** By review id. */
  tips: Map<string, Tip[]>;
  /** Refs in our namespaces that are not named as ours are. */
  foreign: string[];
}

export const sharedRef = (review: string, writer: string) => `refs/reviews/${review}/${writer}`;
/** A second hold on this clone's tip, out of reach of any fetch into `refs/reviews`. */
export const holdRef = (review: string, writer: string) =>
  `refs/local-reviews/${review}/tips/${writer}`;
/** A hold on a fetched tip that its remote no longer has. */
export const keptRef = (review: string, oid: string) => holdRef(review, `kept.${oid.slice(0, 16)}`);
export const isKept = ({ ref, review, oid }: Tip) => ref === keptRef(review, oid);
export const versionsRef = (review: string) => `refs/local-reviews/${review}/versions`;
/** The folder of what was fetched from a remote. */
export const fetchedPrefix = (remote: string) => `refs/remote-reviews/${remote}/`;
export const fetchRefspec = (config: Config, remote: string) =>
  `+${remotePrefix(config, remote)}*:${fetchedPrefix(remote)}*`;

/** The folder in which a remote keeps reviews. `remote.NAME.reviewRefs` names another than ours. */
export function remotePrefix(config: Config, remote: string): string {
  const setting = config.get(`remote.${remote}.reviewrefs`);
  if (setting === undefined) return "refs/reviews/";
  const prefix = setting.replace(/\/?\*?$/, "/");
  // All branches or all tags are no folder of their own: `delete --remote` would reach code there.
  if (/^refs\/(?!(heads|tags|remotes|notes)\/$)(\w[\w.-]*\/)+$/.test(prefix)) return prefix;
  throw new ReviewError(
    "invalid_input",
    `remote.${remote}.reviewRefs is '${setting}', which is no folder of refs for reviews alone`,
    { hint: `try \`git config remote.${remote}.reviewRefs refs/heads/reviews\`` },
  );
}

/** How to be rid of a ref for good. One that was fetched would come back, so it must leave its remote. */
export function howToRemove({ config }: { config: Config }, ref: string): Sentence {
  const remote = config.remotes.findLast((name) => ref.startsWith(fetchedPrefix(name)));
  if (remote === undefined) return `remove ${ref} with \`git update-ref -d ${quoted(ref)}\``;
  const there = remotePrefix(config, remote) + ref.slice(fetchedPrefix(remote).length);
  return phrase`remove it from ${remote} with \`git push ${remote} --delete ${quoted(there)}\`, then run ${action("sync", remote)}`;
}

/** A ref's name as a shell takes it. Someone else chose it, and it may hold `$` or `;`. */
function quoted(ref: string): string {
  return /^[\w./-]+$/.test(ref) ? ref : `'${ref.replaceAll("'", "'\\''")}'`;
}

const TIP_NAMES = [
  /^refs\/reviews\/(?<review>[^/]+)\/(?<writer>[^/]+)$/,
  /^refs\/remote-reviews\/(?<remote>.+)\/(?<review>[^/]+)\/(?<writer>[^/]+)$/,
  /^refs\/local-reviews\/(?<review>[^/]+)\/tips\/(?<writer>[^/]+)$/,
];

const catalogs = new WeakMap<Refs, Catalog>();

export function catalogOf(refs: Refs): Catalog {
  let catalog = catalogs.get(refs);
  if (!catalog) catalogs.set(refs, (catalog = buildCatalog(refs)));
  return catalog;
}

export function tipsOf({ refs }: { refs: Refs }, review: string): Tip[] {
  return catalogOf(refs).tips.get(review) ?? [];
}

export function allTips({ refs }: { refs: Refs }): Tip[] {
  return [...catalogOf(refs).tips.values()].flat();
}

function buildCatalog({ oids }: Refs): Catalog {
  const tips: Tip[] = [];
  const foreign: string[] = [];
  for (const [ref, oid] of oids) {
    if (!/^refs\/(remote-|local-)?reviews\b/.test(ref)) continue;
    const {
      review = "",
      writer = "",
      remote = null,
    } = TIP_NAMES.map((name) => name.exec(ref)?.groups).find(Boolean) ?? {};
    if (isReviewId(review)) tips.push({ ref, oid, review, writer, remote });
    else if (!ref.startsWith("refs/local-reviews/")) foreign.push(ref);
  }
  return { tips: groupBy(tips, ({ review }) => review), foreign };
}
