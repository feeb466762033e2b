// What a `signature` event says. Whether that is true is for `ssh-keygen` to tell.
import { groupBy } from "../collections.ts";
import { digest } from "../digest.ts";
import type { Event, EventOf } from "../review/event.ts";
import { eventsOf } from "../review/fold.ts";
import { eventsIn, type Weighed } from "./blockers.ts";

/** Keeps a signature made for a commit or a login from passing as one of ours, and the reverse. */
export const SIGNATURE_NAMESPACE = "git-review";

export type Signature = EventOf<"signature">;

/** The bytes that are signed. */
export function signedText(review: string, lines: readonly string[]): string {
  return [`review ${review}`, ...lines.map((hash) => `line ${hash}`), ""].join("\n");
}

/** Gives the signatures that claim to cover an event of this review in its author's name. */
export function signatureFinder(weighed: Weighed): (event: Event) => Signature[] {
  const claims = eventsOf(eventsIn(weighed), "signature").flatMap((signature) =>
    signature.lines.map((hash) => ({ hash, signature })),
  );
  const byHash = groupBy(claims, ({ hash }) => hash);
  const entries = new Map(weighed.stored.entries.map((entry) => [entry.id, entry]));
  return ({ id, author }) =>
    (byHash.get(digest(entries.get(id)?.line ?? "")) ?? [])
      .map(({ signature }) => signature)
      .filter((signature) => signature.author.email === author.email);
}
