import { groupBy } from "../../core/collections.ts";
import { type RefUpdate, withUpdates } from "../../io/git/refs.ts";
import type { Remote } from "../../io/git/remote.ts";
import { type Repository, reread, withArchives } from "../../io/git/repository.ts";
import { addressOf, RemoteRecords, type Seen } from "../../io/local/remote-records.ts";
import { allTips, archivedTips, catalogOf } from "../../io/store/tips.ts";
import { findWriter } from "../../io/store/writer.ts";
import { type Changes, storeChanges } from "../write/store.ts";
import { archivesHeldFor, archivesIn } from "./archives.ts";

/** This clone while a sync changes it. In a dry run the changes are made in memory alone. */
export class Clone {
  repo: Repository;
  readonly records: RemoteRecords;
  readonly dryRun: boolean;

  constructor(repo: Repository, dryRun = false) {
    this.repo = repo;
    this.records = new RemoteRecords(repo);
    this.dryRun = dryRun;
  }

  /** Stores what `plan` asks for, as `storeChanges` does. A dry run leaves out new commits. */
  async change<Result>(plan: (repo: Repository) => Promise<Changes<Result>>): Promise<Result> {
    let changes = await plan(this.repo);
    if (!changes.updates?.length && !changes.additions?.length) return changes.result;
    if (this.dryRun) await this.assume(changes.updates ?? []);
    else {
      const planned = this.repo;
      await storeChanges(planned, async (repo) =>
        repo === planned ? changes : (changes = await plan(repo)),
      );
      await this.reread();
    }
    return changes.result;
  }

  moveRefs(plan: (repo: Repository) => RefUpdate[] | Promise<RefUpdate[]>): Promise<void> {
    return this.change(async (repo) => ({ result: undefined, updates: await plan(repo) }));
  }

  /** Goes on as if the refs had moved. */
  async assume(updates: readonly RefUpdate[]): Promise<void> {
    const { repo } = this;
    this.repo = await withArchives({ ...repo, held: undefined }, withUpdates(repo.refs, updates));
  }

  async reread(): Promise<void> {
    this.repo = await reread(this.repo);
  }

  /** What a remote was ever seen to have of a review. Its archive stands for the others who wrote there. */
  seen(remote: Remote, id: string): Seen | undefined {
    const { repo } = this;
    const record = this.seenAt(remote).get(id);
    const held = archivesHeldFor(repo, addressOf(repo.config, remote));
    const isArchived = archivedTips([...archivesIn(repo, remote.name), ...held], id).length > 0;
    return isArchived ? { own: record?.own ?? null, others: true } : record;
  }

  /** The reviews that a remote was ever seen to have refs of, less those of which only its archive is left. */
  seenAt(remote: Remote): Map<string, Seen> {
    return this.records.seenAt(addressOf(this.repo.config, remote));
  }

  /** Records what the fetched refs in `folder` say that a remote has. */
  remember(remote: Remote, folder = remote.name): void {
    const writer = findWriter(this.repo.config);
    const seen = this.seenAt(remote);
    const fetched = allTips(this.repo).filter((tip) => tip.remote === folder);
    for (const [review, tips] of groupBy(fetched, (tip) => tip.review)) {
      const before = seen.get(review);
      seen.set(review, {
        own: tips.find((tip) => tip.writer === writer)?.oid ?? before?.own ?? null,
        others: before?.others === true || tips.some((tip) => tip.writer !== writer),
      });
    }
    const { unarchived } = catalogOf(this.repo.refs);
    const archives = archivesIn(this.repo, folder);
    for (const id of seen.keys())
      if (!unarchived.has(id) && archivedTips(archives, id).length > 0) seen.delete(id);
    this.records.folders.set(remote.name, addressOf(this.repo.config, remote));
  }

  saveRecords(): void {
    if (!this.dryRun) this.records.save();
  }
}
