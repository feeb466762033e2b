/** "2 open, 1 resolved", leaving out what there is none of. */
export function counted<Key extends string>(
  counts: Record<Key, number>,
  words?: Record<Key, string>,
): string {
  const entries = Object.entries(counts) as [Key, number][];
  return entries
    .flatMap(([key, count]) => (count > 0 ? `${count} ${words?.[key] ?? key}` : []))
    .join(", ");
}
