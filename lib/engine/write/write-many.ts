import type { Source } from "../../core/changeset/changeset.ts";
import type { Author } from "../../core/review/event.ts";
import type { StoredEntry } from "../../formats/store/stored-review.ts";
import { objectWriter } from "../../io/git/object-writer.ts";
import { type RefUpdate, swapRefs } from "../../io/git/refs.ts";
import { type Repository, withRepository } from "../../io/git/repository.ts";
import { queueWrite } from "../../io/store/lock.ts";
import type { StoredReview } from "../../io/store/read.ts";
import { prepareTip } from "../../io/store/write.ts";
import { ensureWriter } from "../../io/store/writer.ts";
import { tipMessage } from "../catalog/tip-message.ts";
import type { RepositoryOptions } from "../options.ts";

/** Events for one review. */
export interface Addition {
  stored: StoredReview;
  source: Source;
  entries: readonly StoredEntry[];
  /** To share with the review: the ids of blobs that are here, and content that is not. */
  blobs: readonly (string | Uint8Array)[];
}

/**
 * Adds events to any number of reviews, all or none, and records no version of their code.
 * `plan` runs again if another writer came first.
 */
export function writeMany<Result>(
  options: RepositoryOptions,
  plan: (repo: Repository) => Promise<{ result: Result; author: Author; additions: Addition[] }>,
): Promise<Result> {
  return withRepository(options, (opened) =>
    queueWrite(opened, async (repo) => {
      const { result, author, additions } = await plan(repo);
      const changed = additions.filter(({ entries, blobs }) => entries.length + blobs.length > 0);
      if (changed.length === 0) return { result };
      const [objects, writer] = [objectWriter(repo), await ensureWriter(repo)];
      const updates: RefUpdate[] = [];
      for (const { stored, source, entries, blobs: given } of changed) {
        const blobs: string[] = [];
        for (const blob of given)
          blobs.push(typeof blob === "string" ? blob : await objects.blob(blob));
        const message = tipMessage(stored.id, "import", source);
        updates.push(
          ...(await prepareTip(repo, objects, stored, { writer, author, message, entries, blobs })),
        );
      }
      await objects.flush();
      return (await swapRefs(repo, updates)) ? { result } : null;
    }),
  );
}
