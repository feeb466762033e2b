/**
 * The JSON documents of a text that may hold several in a row, as tools write to one stream. `isCut` if the
 * last one is never closed. Nothing is parsed.
 */
export function splitDocuments(text: string): { documents: string[]; isCut: boolean } {
  const documents: string[] = [];
  let [start, depth, quoted] = [0, 0, false];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') quoted = !quoted;
    else if (quoted) at += character === "\\" ? 1 : 0;
    else if (character === "[" || character === "{") depth++;
    else if ((character === "]" || character === "}") && --depth === 0)
      documents.push(text.slice(start, (start = at + 1)));
  }
  const rest = text.slice(start);
  if (rest.trim() !== "") documents.push(rest);
  return { documents, isCut: depth > 0 };
}
