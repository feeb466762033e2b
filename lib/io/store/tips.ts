import { groupBy, unique } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";
import { once } from "../../core/memoize.ts";
import { isReviewId } from "../../core/review/ids.ts";
import { action, phrase, type Sentence } from "../../core/text/phrase.ts";
import { ARCHIVE } from "../../formats/store/archive.ts";
import type { Config } from "../git/config.ts";
import type { Refs } from "../git/refs.ts";
import { type Archive, isArchiveName } from "./archive.ts";

/** One writer's latest commit for a review, under one of the three names that it may have here. */
export interface Tip {
  ref: string;
  oid: string;
  review: string;
  writer: string;
  /** The remote that it was fetched from, or null. */
  remote: string | null;
  /** Set on what an archive has in place of a tip. `ref` is then the archive's, `oid` a tree, and `writer` empty. */
  archived?: true;
}

/** An archive under one of its names. */
export interface ArchiveRef extends Pick<Tip, "ref" | "oid" | "remote"> {
  archive: Archive;
}

/** Tips by review id. A walk over all of them parses every archive; a look-up does not. */
export interface TipsByReview extends Iterable<[string, Tip[]]> {
  has(id: string): boolean;
  get(id: string): Tip[] | undefined;
  keys(): Iterable<string>;
  values(): Iterable<Tip[]>;
  readonly size: number;
}

export interface Catalog {
  /** Every review, archived or not. */
  tips: TipsByReview;
  /** Only the tips that are refs. */
  unarchived: Map<string, Tip[]>;
  archives: ArchiveRef[];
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
/** A hold on an archive, which outlasts its fetched ref. `address` stands for the remote that had it. */
export const archiveHoldRef = (address: string, oid: string) =>
  `refs/local-reviews/${ARCHIVE}/${address}.${oid.slice(0, 16)}`;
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
export function howToRemove(repo: { config: Config; refs: Refs }, ref: string): Sentence {
  const { config, refs } = repo;
  if (catalogOf(refs).archives.some((it) => it.ref === ref))
    return "leave it, as it is in an archive, which holds other reviews too";
  const remote = config.remotes.findLast((name) => ref.startsWith(fetchedPrefix(name)));
  if (remote === undefined) return `remove ${ref} with \`git update-ref -d ${quoted(ref)}\``;
  const there = remotePrefix(config, remote) + ref.slice(fetchedPrefix(remote).length);
  return phrase`remove it from ${remote} with \`git push ${remote} --delete ${quoted(there)}\`, then run ${action("sync", remote)}`;
}

/** A ref's name as a shell takes it. Someone else chose it, and it may hold `$` or `;`. */
function quoted(ref: string): string {
  return /^[\w./-]+$/.test(ref) ? ref : `'${ref.replaceAll("'", "'\\''")}'`;
}

const SHARED_NAME =
  /^refs\/(?:reviews|remote-reviews\/(?<remote>.+))\/(?<review>[^/]+)\/(?<writer>[^/]+)$/;
const HELD_NAME = /^refs\/local-reviews\/(?<review>[^/]+)\/tips\/(?<writer>[^/]+)$/;

const catalogs = new WeakMap<Refs, Catalog>();

export function catalogOf(refs: Refs): Catalog {
  let catalog = catalogs.get(refs);
  if (!catalog) catalogs.set(refs, (catalog = buildCatalog(refs)));
  return catalog;
}

export function tipsOf({ refs }: { refs: Refs }, review: string): Tip[] {
  return catalogOf(refs).tips.get(review) ?? [];
}

/** Every tip that is a ref. */
export function allTips({ refs }: { refs: Refs }): Tip[] {
  return [...catalogOf(refs).unarchived.values()].flat();
}

export function isArchived(repo: { refs: Refs }, review: string): boolean {
  return tipsOf(repo, review).some(({ archived }) => archived);
}

/** How many refs a remote needs for these tips of one review. Here each may have several names. */
export function countWriters(tips: readonly Tip[]): number {
  return new Set(tips.flatMap(({ writer, archived }) => (archived ? [] : writer))).size;
}

/** What the archives have of a review. */
export function archivedTips(archives: readonly ArchiveRef[], review: string): Tip[] {
  return archives.flatMap(({ ref, remote, archive }) =>
    archive
      .treesOf(review)
      .map((oid) => ({ ref, oid, review, writer: "", remote, archived: true })),
  );
}

/** A ref that is named as an archive and is none counts as a tip, so that reading it says what is wrong. */
function buildCatalog({ oids, archives: read }: Refs): Catalog {
  const tips: Tip[] = [];
  const archives: ArchiveRef[] = [];
  const foreign: string[] = [];
  for (const [ref, oid] of oids) {
    if (!/^refs\/(remote-|local-)?reviews\b/.test(ref)) continue;
    const {
      review = "",
      writer = "",
      remote = null,
    } = (SHARED_NAME.exec(ref) ?? HELD_NAME.exec(ref))?.groups ?? {};
    const archive = read?.get(oid);
    if (archive && isArchiveName(ref)) archives.push({ ref, oid, remote, archive });
    else if (isReviewId(review)) tips.push({ ref, oid, review, writer, remote });
    else if (!ref.startsWith("refs/local-reviews/")) foreign.push(ref);
  }
  const unarchived = groupBy(tips, ({ review }) => review);
  const all = archives.length > 0 ? withArchived(unarchived, archives) : unarchived;
  return { tips: all, unarchived, archives, foreign };
}

function withArchived(unarchived: Map<string, Tip[]>, archives: ArchiveRef[]): TipsByReview {
  const distinct = unique(archives.map(({ archive }) => archive));
  const ids = once(() => unique([...unarchived.keys(), ...distinct.flatMap((it) => it.ids())]));
  const has = (id: string) =>
    unarchived.has(id) || distinct.some((it) => it.treesOf(id).length > 0);
  const tips = (id: string) => [...(unarchived.get(id) ?? []), ...archivedTips(archives, id)];
  return {
    has,
    get: (id) => (has(id) ? tips(id) : undefined),
    keys: () => ids().values(),
    values: () => ids().map(tips),
    get size() {
      return ids().length;
    },
    *[Symbol.iterator]() {
      for (const id of ids()) yield [id, tips(id)];
    },
  };
}
