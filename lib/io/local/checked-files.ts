import { rmSync } from "node:fs";
import { isPlain, type StoredEntry } from "../../formats/store/stored-review.ts";
import type { Repository } from "../git/repository.ts";
import { cacheFile, readSummaries, saveSummaries } from "./summary-cache.ts";

/** A review with fewer bytes of events is checked as fast as its record would be read. */
const LEAST_BYTES = 128 * 1024;
/** The record is written again once it lacks this many events, and not for each new one. */
const MOST_UNRECORDED = 64;

/**
 * The files of a large review in which this build has found nothing but plain, valid events, with the ids of those.
 * A blob never changes, so its lines need not be hashed and validated again, which is a third of reading them.
 */
export class CheckedFiles {
  readonly #repo: Repository;
  readonly #name: `checked/${string}`;
  #recorded: Map<string, string[]> | undefined;
  readonly #met = new Map<string, string[]>();
  #unrecorded = 0;

  constructor(repo: Repository, review: string) {
    this.#repo = repo;
    this.#name = `checked/${review}`;
  }

  /** Reads the record, if it pays for this many bytes of events. */
  loadFor(bytes: number): void {
    if (bytes >= LEAST_BYTES) this.#recorded ??= readSummaries(this.#repo, this.#name);
  }

  idsIn(blob: string): string[] | undefined {
    return this.#recorded?.get(blob);
  }

  /** Takes note of a file that consists of these entries alone. */
  add(blob: string, entries: readonly StoredEntry[]): void {
    const known = this.idsIn(blob);
    if (!this.#recorded || (!known && !entries.every(isPlain))) return;
    this.#met.set(blob, known ?? entries.map(({ id }) => id));
    if (!known) this.#unrecorded += entries.length;
  }

  /** Replaces the record with the files that were added, so that it never outgrows the review. */
  save(): void {
    if (this.#unrecorded >= MOST_UNRECORDED) saveSummaries(this.#repo, this.#name, this.#met);
  }

  forget(): void {
    rmSync(cacheFile(this.#repo, this.#name), { force: true });
  }
}
