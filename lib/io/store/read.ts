import { groupBy } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";
import { checkLimit, limitExceeded, LIMITS } from "../../core/limits.ts";
import {
  decodeEvent,
  decodeManifest,
  FORMAT,
  type StoredEntry,
} from "../../formats/stored-review.ts";
import { type Budget, MODES } from "../git/object-reader.ts";
import type { Repository } from "../git/repository.ts";
import { catalogOf, type Tip } from "./tips.ts";

/** Folders below `events` are read this deep, and no deeper, whatever another writer nests. */
const FOLDER_DEPTH = 8;

/** The union of what every tip of one review holds. */
export interface StoredReview {
  id: string;
  /** Only those that hold this review. */
  tips: Tip[];
  entries: StoredEntry[];
  bytes: number;
  /** The blobs of the files of events that were read, by `fileKey`, so that a write can use them again. */
  files: Map<string, string>;
  /** The files that notes were written on. */
  blobs: Set<string>;
  /** What was skipped, and why. */
  problems: string[];
}

export function emptyStoredReview(id: string): StoredReview {
  return { id, tips: [], entries: [], bytes: 0, files: new Map(), blobs: new Set(), problems: [] };
}

export function fileKey(entries: readonly StoredEntry[]): string {
  return entries.map(({ id }) => id).join("");
}

export async function readStoredReview(
  repo: Repository,
  id: string,
  tips = catalogOf(repo.refs).tips.get(id) ?? [],
): Promise<StoredReview> {
  const reader = new ReviewReader(repo, id);
  const groups = [...groupBy(tips, ({ oid }) => oid).values()];
  await Promise.all(groups.map((group) => reader.readTip(group)));
  reader.stored.problems.sort();
  return reader.stored;
}

class ReviewReader {
  readonly stored: StoredReview;
  readonly #repo: Repository;
  readonly #visited = new Set<string>();
  readonly #byLine = new Map<string, StoredEntry | null>();

  constructor(repo: Repository, id: string) {
    this.#repo = repo;
    this.stored = emptyStoredReview(id);
  }

  /** @param names tips that all point at one commit */
  async readTip(names: Tip[]): Promise<void> {
    const [{ ref, oid }] = names as [Tip];
    const { objects } = this.#repo;
    const commit = await objects.commit(oid);
    const root = commit && (await objects.tree(commit.tree));
    const manifestEntry = root?.get("review.json");
    const manifest = manifestEntry && decodeManifest(String(await objects.blob(manifestEntry.oid)));
    if (manifest && manifest.format !== FORMAT) throw unsupported(this.stored.id, manifest.format);
    if (!root || manifest?.id !== this.stored.id) {
      this.stored.problems.push(`${ref} does not hold this review, and was skipped`);
      return;
    }
    this.stored.tips.push(...names);
    const [events, blobs] = [root.get("events"), root.get("blobs")];
    await Promise.all([
      events && this.#readFolder(ref, events.oid, { left: LIMITS.eventBytes.most }, FOLDER_DEPTH),
      blobs && this.#listBlobs(blobs.oid),
    ]);
  }

  async #listBlobs(tree: string): Promise<void> {
    for (const [name, { mode, oid }] of (await this.#repo.objects.tree(tree)) ?? []) {
      if (name === oid && mode === MODES.file) this.stored.blobs.add(oid);
    }
  }

  async #readFolder(ref: string, tree: string, budget: Budget, depth: number): Promise<void> {
    const entries = await this.#repo.objects.tree(tree);
    if (!entries)
      this.stored.problems.push(`${ref} names a folder of events that this clone lacks`);
    const reads = [...(entries ?? [])].map(async ([name, { mode, oid }]) => {
      const wanted = mode === MODES.tree ? depth > 0 : name.endsWith(".jsonl");
      if (!wanted || this.#visited.has(oid)) return;
      this.#visited.add(oid);
      await (mode === MODES.tree
        ? this.#readFolder(ref, oid, budget, depth - 1)
        : this.#readFile(ref, oid, budget));
    });
    await Promise.all(reads);
  }

  async #readFile(ref: string, oid: string, budget: Budget): Promise<void> {
    const object = await this.#repo.objects.read(oid, budget);
    if (object?.type !== "blob") {
      this.stored.problems.push(`${ref} names a file of events that this clone lacks`);
      return;
    }
    const subject = `review ${this.stored.id}`;
    if (!object.data)
      throw limitExceeded("eventBytes", subject, `remove ${ref} with \`git update-ref -d\``);
    const lines = object.data.toString().split("\n");
    const entries = lines.flatMap((line) =>
      line.trim() === "" ? [] : (this.#entryFor(ref, line) ?? []),
    );
    if (entries.length === lines.length - 1 && lines.at(-1) === "")
      this.stored.files.set(fileKey(entries), oid);
    checkLimit("eventBytes", this.stored.bytes, subject);
  }

  #entryFor(ref: string, line: string): StoredEntry | null {
    const known = this.#byLine.get(line);
    if (known !== undefined) return known;
    const { entry, fault } = decodeEvent(line);
    this.#byLine.set(line, entry);
    if (fault) this.stored.problems.push(`an event in ${ref} was skipped: ${fault}`);
    if (entry) {
      this.stored.entries.push(entry);
      this.stored.bytes += Buffer.byteLength(line) + 1;
    }
    return entry;
  }
}

function unsupported(id: string, format: number): ReviewError {
  return new ReviewError(
    "unsupported_version",
    `review ${id} is stored in format ${format}, and this release reads format ${FORMAT}`,
    {
      hint: "upgrade git review; other reviews are not affected",
    },
  );
}
