/** "1 note", "2 notes", "2 replies". */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

/** "20" or "20-24". */
export function lineSpan(start: number, end: number): string {
  return start === end ? `${start}` : `${start}-${end}`;
}

/** A place as it is typed: "lib/a.ts", "lib/a.ts:20" or "lib/a.ts:20-24". */
export function placeName(place: {
  path: string;
  start: number | null;
  end: number | null;
}): string {
  const { path, start, end } = place;
  return start === null ? path : `${path}:${lineSpan(start, end ?? start)}`;
}

/** Enough of a note's or commit's id to type. */
export function shortId(id: string): string {
  return id.slice(0, 8);
}

/** A text without the differences that saving it in another tool makes. */
export function plainText(text: string): string {
  return text.replaceAll("\r\n", "\n").trim();
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
