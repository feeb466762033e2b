/** Finds the text as it is typed, and in any case unless it has a capital. */
export function searchPattern(query: string, flags = ""): RegExp | null {
  if (query === "") return null;
  const literal = query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(literal, flags + (query === query.toLowerCase() ? "i" : ""));
}
