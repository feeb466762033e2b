import { groupBy } from "../collections.ts";

/** The same reviews, each followed by those that are stacked on it, with how many of them are below it. */
export function inStackOrder<Item extends { id: string; parent: string | null }>(
  reviews: readonly Item[],
): { review: Item; depth: number }[] {
  const ids = new Set(reviews.map(({ id }) => id));
  const children = groupBy(reviews, ({ parent }) => (parent && ids.has(parent) ? parent : null));
  const from = (parent: string | null, depth: number): { review: Item; depth: number }[] =>
    (children.get(parent) ?? []).flatMap((review) => [
      { review, depth },
      ...from(review.id, depth + 1),
    ]);
  return from(null, 0);
}
