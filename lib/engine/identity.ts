import { ReviewError } from "../core/error.ts";
import { Provenance, type Stamp } from "../core/review/event.ts";
import type { Speaker } from "../core/review/speaker.ts";
import { option, phrase } from "../core/text/phrase.ts";
import { requireIdentity } from "../io/git/identity.ts";
import type { Repository } from "../io/git/repository.ts";
import type { ReaderOptions, WriteOptions } from "./options.ts";

/** Who is writing, in what capacity, and when. */
export async function stampFor(repo: Repository, options: WriteOptions): Promise<Stamp> {
  const kind = options.provenance ?? (repo.env.GIT_REVIEW_PROVENANCE || "human");
  const producer = options.producer ?? (repo.env.GIT_REVIEW_PRODUCER || null);
  const provenance = Provenance.safeParse({ kind, producer }).data;
  if (!provenance) {
    throw new ReviewError("usage", `'${kind}' is not a provenance`, {
      hint: phrase`set GIT_REVIEW_PROVENANCE or ${option("provenance")} to human, agent or analyzer`,
    });
  }
  return {
    at: new Date().toISOString(),
    author: options.author ?? (await requireIdentity(repo)),
    provenance,
  };
}

/** Who is reading. Null where git knows no identity, which is no reason to refuse a read. */
export function findReader(repo: Repository, options: ReaderOptions): Promise<Speaker | null> {
  return stampFor(repo, options).catch((error: unknown) => {
    if (error instanceof ReviewError && error.code === "no_identity") return null;
    throw error;
  });
}
