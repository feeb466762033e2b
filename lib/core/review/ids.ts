import { digest, digestOf } from "../digest.ts";

const ID_LENGTH = 32;
const SLUG_LENGTH = 40;
/** How many missing generations in a row are looked past, as deleted reviews leave gaps. */
const GENERATION_GAP = 32;

export function eventId(line: string): string {
  return digest(line).slice(0, ID_LENGTH);
}

/** The id of a keyed note or reply. `scope` is the review's id or the note's. */
export function keyedId(scope: string, key: string): string {
  return digestOf(scope, key).slice(0, ID_LENGTH);
}

/** The id of the note or reply that an event adds. `scope` is the id of its review or its note. */
export function commentId(scope: string, event: { id: string; key?: string | undefined }): string {
  return event.key === undefined ? event.id : keyedId(scope, event.key);
}

/** What the ids of one source's reviews are made from: `label` makes them readable, and `name` distinct. */
export interface ReviewName {
  label: string;
  name: string;
}

export function slug(label: string): string {
  const words = label
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  return (words ?? ["review"]).join("-").slice(0, SLUG_LENGTH).replace(/-$/, "");
}

export function reviewId({ label, name }: ReviewName, generation: number): string {
  return `${slug(label)}-${digestOf(name, generation).slice(0, 6)}`;
}

export function isReviewId(text: string): boolean {
  return /^[a-z0-9][a-z0-9-]*$/.test(text);
}

/**
 * The reviews of this name among `existing`, newest first, and the id that the next one gets.
 * @param skipped how many generations the next one leaves out
 */
export function generations(
  reviewName: ReviewName,
  existing: { has(id: string): boolean },
  skipped = 0,
): { ids: string[]; next: string } {
  const ids: string[] = [];
  let last = 0;
  for (let generation = 1; generation <= last + GENERATION_GAP; generation++) {
    const id = reviewId(reviewName, generation);
    if (!existing.has(id)) continue;
    ids.unshift(id);
    last = generation;
  }
  return { ids, next: reviewId(reviewName, last + 1 + skipped) };
}
