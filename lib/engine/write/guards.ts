// What a writer can require to be as it last saw it.
import { ReviewError } from "../../core/error.ts";
import type { Seen } from "../../core/review/draft.ts";
import type { LocationInput } from "../../core/review/note-input.ts";
import { action, phrase } from "../../core/text/phrase.ts";
import type { StoredReview } from "../../io/store/read.ts";
import type { Code } from "../code/code.ts";
import type { OpenReview } from "../open/open-review.ts";
import type { WriteOptions } from "../options.ts";

const CONFLICT_HINT = phrase`read it again with ${action("show")}, then repeat what still applies`;

function conflict(message: string): ReviewError {
  return new ReviewError("revision_conflict", message, { hint: CONFLICT_HINT });
}

export function checkRevision({ id, entries }: StoredReview, revision: number): void {
  if (revision !== entries.length)
    throw conflict(`review ${id} is at revision ${entries.length}, not ${revision}`);
}

export function checkGuards(
  { id, stored, code }: OpenReview,
  { revision, fingerprint }: WriteOptions,
): void {
  if (revision !== undefined) checkRevision(stored, revision);
  if (fingerprint !== undefined && fingerprint !== code.fingerprint)
    throw conflict(`the code of review ${id} has changed since it was read`);
}

/** Fails unless the file is as a front end showed it: all of the code is, or that file has the same content. */
export async function checkSeen(
  code: Code,
  { path, side }: Pick<LocationInput, "path" | "side">,
  seen: Seen | undefined,
): Promise<void> {
  if (!seen || !path || seen.fingerprint === code.fingerprint) return;
  const content = (await code[side ?? "new"]?.read([path]))?.get(path);
  if (content?.id !== seen.blob) throw conflict(`${path} is no longer as it is shown`);
}
