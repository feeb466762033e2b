// Reading an archive: one commit that holds the trees of many finished reviews.
import { unique } from "../../core/collections.ts";
import { ARCHIVE_MANIFEST, isShard, reviewIn, shardOf } from "../../formats/store/archive.ts";
import { MODES, type ObjectReader, parseTree } from "../git/object-reader.ts";

/** The trees of each review in one folder, by its id. */
export type ShardContent = ReadonlyMap<string, readonly string[]>;

/** What one commit of an archive holds. Every command has it at hand, so a folder is parsed only when asked. */
export class Archive {
  /** The trees of its folders, by name. */
  readonly shards: ReadonlyMap<string, string>;
  /** The blob that says which branch each review was about. */
  readonly branches: string | undefined;
  readonly #unparsed: ReadonlyMap<string, Buffer>;
  readonly #parsed = new Map<string, ShardContent>();
  /** The trees of the reviews that were picked out of folders that are not parsed. */
  readonly #lookedUp = new Map<string, readonly string[]>();

  private constructor(
    shards: Map<string, string>,
    unparsed: Map<string, Buffer>,
    branches: string | undefined,
  ) {
    [this.shards, this.#unparsed, this.branches] = [shards, unparsed, branches];
  }

  /** Null if the commit is no whole archive of the format that this release reads. */
  static async read(objects: ObjectReader, oid: string): Promise<Archive | null> {
    const commit = await objects.commit(oid);
    const root = commit && (await objects.tree(commit.tree));
    const [manifest, reviews] = [root?.get("review.json"), root?.get("reviews")];
    if (!manifest || reviews?.mode !== MODES.tree) return null;
    const [text, folders] = await Promise.all([
      objects.read(manifest.oid, ARCHIVE_MANIFEST.length),
      objects.tree(reviews.oid),
    ]);
    if (text?.data?.toString() !== ARCHIVE_MANIFEST || !folders) return null;
    const [shards, unparsed] = [new Map<string, string>(), new Map<string, Buffer>()];
    const wanted = [...folders].filter(([name]) => isShard(name));
    const read = await Promise.all(wanted.map(([, entry]) => objects.read(entry.oid)));
    for (const [at, [name, entry]] of wanted.entries()) {
      const { type, data } = read[at] ?? {};
      if (entry.mode !== MODES.tree || type !== "tree" || !data) return null;
      shards.set(name, entry.oid);
      unparsed.set(name, data);
    }
    return new Archive(shards, unparsed, root?.get("branches")?.oid);
  }

  treesOf(id: string): readonly string[] {
    const shard = shardOf(id);
    const parsed = this.#parsed.get(shard);
    if (parsed) return parsed.get(id) ?? [];
    if (!this.#unparsed.get(shard)?.includes(` ${id}.`)) return [];
    let trees = this.#lookedUp.get(id);
    if (!trees) this.#lookedUp.set(id, (trees = this.#parse(shard, `${id}.`).get(id) ?? []));
    return trees;
  }

  ids(): string[] {
    return [...this.shards.keys()].flatMap((shard) => [...this.reviewsIn(shard).keys()]);
  }

  /** The reviews of which this has a tree that none of the others has. */
  beyond(others: readonly Archive[]): string[] {
    return [...this.shards].flatMap(([shard, oid]) => {
      if (others.some((other) => other.shards.get(shard) === oid)) return [];
      return [...this.reviewsIn(shard)].flatMap(([id, trees]) =>
        trees.every((tree) => others.some((it) => it.reviewsIn(shard).get(id)?.includes(tree)))
          ? []
          : id,
      );
    });
  }

  reviewsIn(shard: string): ShardContent {
    let reviews = this.#parsed.get(shard);
    if (!reviews) this.#parsed.set(shard, (reviews = this.#parse(shard)));
    return reviews;
  }

  #parse(shard: string, prefix = ""): ShardContent {
    const reviews = new Map<string, string[]>();
    const [data, tree = ""] = [this.#unparsed.get(shard), this.shards.get(shard)];
    for (const [name, { mode, oid }] of (data && parseTree(data, tree.length / 2, prefix)) ?? []) {
      // Git neither sends nor keeps what an entry of a submodule names.
      const id = mode === MODES.tree ? reviewIn(shard, name) : null;
      if (id !== null) reviews.set(id, [...(reviews.get(id) ?? []), oid]);
    }
    return reviews;
  }
}

/** Whether a ref is named as an archive's is: one that is shared, was fetched, or is held here. */
export function isArchiveName(ref: string): boolean {
  return (
    ref.includes("/archive/") &&
    /^refs\/(reviews|remote-reviews\/.+|local-reviews)\/archive\/[^/]+$/.test(ref)
  );
}

/** The archives that the refs point at, by commit. Those that are `known` are not read again. */
export async function readArchives(
  objects: ObjectReader,
  oids: ReadonlyMap<string, string>,
  known?: ReadonlyMap<string, Archive>,
): Promise<Map<string, Archive>> {
  const commits: string[] = [];
  for (const [ref, oid] of oids) if (isArchiveName(ref)) commits.push(oid);
  const archives = await Promise.all(
    unique(commits).map(async (oid) => {
      const archive = known?.get(oid) ?? (await Archive.read(objects, oid));
      return archive ? [[oid, archive] as const] : [];
    }),
  );
  return new Map(archives.flat());
}
