import { ReviewError } from "../core/error.ts";
import { Provenance, type Stamp } from "../core/review/event.ts";
import { requireIdentity } from "../io/git/identity.ts";
import type { Repository } from "../io/git/repository.ts";
import type { WriteOptions } from "./options.ts";

/** Who is writing, in what capacity, and when. */
export async function stampFor(repo: Repository, options: WriteOptions): Promise<Stamp> {
  const kind = options.provenance ?? (repo.env.GIT_REVIEW_PROVENANCE || "human");
  const producer = options.producer ?? (repo.env.GIT_REVIEW_PRODUCER || null);
  const provenance = Provenance.safeParse({ kind, producer }).data;
  if (!provenance) {
    throw new ReviewError("usage", `'${kind}' is not a provenance`, {
      hint: "set GIT_REVIEW_PROVENANCE or --provenance to human, agent or analyzer",
    });
  }
  return {
    at: new Date().toISOString(),
    author: options.author ?? (await requireIdentity(repo)),
    provenance,
  };
}
