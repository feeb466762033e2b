import * as z from "zod/mini";
import { ObjectId } from "../../core/changeset/changeset.ts";
import { unique } from "../../core/collections.ts";
import type { Author } from "../../core/review/event.ts";
import { storeUnstored } from "../git/diff.ts";
import { type Entry, MODES } from "../git/object-reader.ts";
import type { ObjectWriter } from "../git/object-writer.ts";
import type { RefUpdate } from "../git/refs.ts";
import type { Repository } from "../git/repository.ts";
import { Snapshot } from "../git/snapshot.ts";
import { withUntracked } from "../git/without-untracked.ts";
import { versionsRef } from "./tips.ts";

const Held = z.object({
  base: z.nullable(ObjectId),
  head: z.nullable(ObjectId),
  overlay: z.array(
    z.tuple([z.string(), z.nullable(z.object({ mode: z.string(), oid: ObjectId }))]),
  ),
});

/** Both sides of one version of a review's code. */
export interface Sides {
  old: Snapshot;
  new: Snapshot;
}

/** The versions of one review that this clone has seen whole. They are never shared. */
export class HeldVersions {
  readonly #repo: Repository;
  readonly #ref: string;
  readonly #commit: string | null;

  constructor(repo: Repository, review: string) {
    this.#repo = repo;
    this.#ref = versionsRef(review);
    this.#commit = repo.refs.oids.get(this.#ref) ?? null;
  }

  get any(): boolean {
    return this.#commit !== null;
  }

  async has(fingerprint: string): Promise<boolean> {
    return (await this.#entries()).has(`${fingerprint}.json`);
  }

  /**
   * Both sides of a version, or null. An untracked file that had no note is listed, but its content was
   * not kept.
   */
  async get(fingerprint: string): Promise<Sides | null> {
    const entry = (await this.#entries()).get(`${fingerprint}.json`);
    if (!entry) return null;
    const { base, head, overlay } = Held.parse(
      JSON.parse(String(await this.#repo.objects.blob(entry.oid))),
    );
    return {
      old: new Snapshot(this.#repo, base),
      new: new Snapshot(this.#repo, head, new Map(overlay)),
    };
  }

  /**
   * Puts a version out of reach of `git gc`: its commits as parents, its uncommitted files in the tree.
   * @param version null to keep only the noted files
   * @param noted paths whose content is kept even if they are untracked
   */
  async prepare(
    objects: ObjectWriter,
    author: Author,
    files: Snapshot,
    version: { fingerprint: string; base: string | null } | null,
    noted: ReadonlySet<string>,
  ): Promise<RefUpdate[]> {
    const known = await this.#entries();
    const entries = new Map(known);
    const parents = [this.#commit];
    if (version && !known.has(`${version.fingerprint}.json`)) {
      const held = { base: version.base, head: files.commit, overlay: [...files.overlay] };
      entries.set(`${version.fingerprint}.json`, {
        mode: MODES.file,
        oid: await objects.blob(JSON.stringify(held)),
      });
      parents.push(files.commit);
    }
    // Commits that were only reworded or reordered have a fingerprint that is held already.
    const earlier = version && (await this.get(version.fingerprint));
    if (earlier && files.commit && files.commit !== earlier.new.commit) {
      const name = `${files.commit}.head`;
      if (!known.has(name)) parents.push(files.commit);
      entries.set(name, { mode: MODES.file, oid: await objects.blob("") });
    }
    const onDisk = withUntracked(files);
    const wanted = [...onDisk.overlay].flatMap(([path, entry]) => {
      if (!entry || entry.mode === MODES.submodule || known.has(entry.oid)) return [];
      const untracked = files.unstored.get(entry.oid)?.tracked === false;
      return noted.has(path) || (version && !untracked) ? [{ path, new: entry }] : [];
    });
    const stored = await storeUnstored(this.#repo, onDisk, wanted);
    for (const { path, new: entry } of wanted) {
      const oid = stored.get(path) ?? entry.oid;
      entries.set(oid, { mode: MODES.file, oid });
    }
    if (entries.size === known.size) return [];
    const commit = {
      tree: await objects.tree(entries),
      parents: unique(parents.filter((oid) => oid !== null)),
    };
    const to = await objects.commit({
      ...commit,
      author,
      message: "Hold a version of the code under review\n",
    });
    return [{ ref: this.#ref, from: this.#commit, to }];
  }

  async #entries(): Promise<ReadonlyMap<string, Entry>> {
    return (
      (this.#commit === null ? null : await this.#repo.objects.tree(this.#commit)) ?? new Map()
    );
  }
}
