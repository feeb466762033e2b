import { groupBy, unique } from "../../core/collections.ts";
import type { Author } from "../../core/review/event.ts";
import { plural } from "../../core/text/wording.ts";
import {
  ARCHIVE_MANIFEST,
  type BranchLine,
  encodeBranchLine,
  shardOf,
  treeName,
} from "../../formats/store/archive.ts";
import { type Entry, MODES } from "../git/object-reader.ts";
import type { ObjectWriter } from "../git/object-writer.ts";
import type { Repository } from "../git/repository.ts";
import type { ArchiveRef } from "./tips.ts";

/** What an archive is to hold of one review. */
export interface ToArchive {
  id: string;
  /** Trees of its tips. */
  trees: readonly string[];
  branches: readonly BranchLine[];
}

const folder = (oid: string): Entry => ({ mode: MODES.tree, oid });
const file = (oid: string): Entry => ({ mode: MODES.file, oid });

/** Writes the commit that adds reviews to an archive, or begins one. Nothing ever leaves an archive. */
export async function writeArchive(
  repo: Repository,
  objects: ObjectWriter,
  earlier: ArchiveRef | undefined,
  { reviews, author }: { reviews: readonly ToArchive[]; author: Author },
): Promise<string> {
  const shards = new Map(earlier?.archive.shards);
  for (const [shard, added] of groupBy(reviews, ({ id }) => shardOf(id))) {
    const all = new Map(earlier?.archive.reviewsIn(shard));
    for (const { id, trees } of added) all.set(id, unique([...(all.get(id) ?? []), ...trees]));
    const entries = [...all].flatMap(([id, trees]) =>
      trees.map((tree, at) => [treeName(id, at), folder(tree)] as const),
    );
    shards.set(shard, await objects.tree(new Map(entries)));
  }
  const known = earlier?.archive.branches && (await repo.objects.blob(earlier.archive.branches));
  const lines = unique([
    ...(known?.toString().match(/.*\n/g) ?? []),
    ...reviews.flatMap(({ branches }) => branches.map(encodeBranchLine)),
  ]);
  const folders = new Map([...shards].map(([name, oid]) => [name, folder(oid)]));
  const root = new Map([
    ["review.json", file(await objects.blob(ARCHIVE_MANIFEST))],
    ["branches", file(await objects.blob(lines.sort().join("")))],
    ["reviews", folder(await objects.tree(folders))],
  ]);
  return objects.commit({
    tree: await objects.tree(root),
    parents: earlier ? [earlier.oid] : [],
    author,
    message: `Archive ${plural(reviews.length, "review")}\n`,
  });
}
