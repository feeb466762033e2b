import type { Source } from "../../core/changeset/changeset.ts";
import type { Author } from "../../core/review/event.ts";
import type { StoredEntry } from "../../formats/store/stored-review.ts";
import { type Repository, withRepository } from "../../io/git/repository.ts";
import type { StoredReview } from "../../io/store/read.ts";
import { tipMessage } from "../catalog/tip-message.ts";
import type { RepositoryOptions } from "../options.ts";
import { type Addition, storeChanges } from "./store.ts";

/** Imported events for one review. */
export interface ImportedEvents {
  stored: StoredReview;
  source: Source;
  entries: readonly StoredEntry[];
  /** To share with the review: the ids of blobs that are here, and content that is not. */
  blobs: readonly (string | Uint8Array)[];
}

/** Adds events to any number of reviews, all or none, and records no version of their code. */
export function writeMany<Result>(
  options: RepositoryOptions,
  plan: (
    repo: Repository,
  ) => Promise<{ result: Result; author: Author; additions: ImportedEvents[] }>,
): Promise<Result> {
  return withRepository(options, (opened) =>
    storeChanges(opened, async (repo, objects) => {
      const { result, author, additions: all } = await plan(repo);
      const additions: Addition[] = [];
      for (const { stored, source, entries, blobs: given } of all) {
        if (entries.length + given.length === 0) continue;
        const blobs: string[] = [];
        for (const blob of given)
          blobs.push(typeof blob === "string" ? blob : await objects.blob(blob));
        additions.push({
          stored,
          author,
          message: tipMessage(stored.id, "import", source),
          entries,
          blobs,
        });
      }
      return { result, additions };
    }),
  );
}
