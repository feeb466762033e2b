import { groupBy } from "../../core/collections.ts";
import { isReviewId } from "../../core/review/ids.ts";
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
export const versionsRef = (review: string) => `refs/local-reviews/${review}/versions`;
export const fetchRefspec = (remote: string) => `+refs/reviews/*:refs/remote-reviews/${remote}/*`;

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
