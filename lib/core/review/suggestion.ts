const OPENING = /^( {0,3})(`{3,}|~{3,})[ \t]*([^`]*)$/;

/** The content of each ```` ```suggestion ```` block in Markdown. One quoted in another block is none. */
export function fencedSuggestions(body: string): string[] {
  if (!body.includes("suggestion")) return [];
  const lines = body.split(/\r?\n/);
  const found: string[] = [];
  for (let at = 0; at < lines.length; at++) {
    const [, indent = "", fence, info = ""] = OPENING.exec(lines[at] ?? "") ?? [];
    if (!fence) continue;
    const closes = (line: string) =>
      /^ {0,3}(`+|~+)[ \t]*$/.exec(line)?.[1]?.startsWith(fence) === true;
    const first = ++at;
    while (at < lines.length && !closes(lines[at] ?? "")) at++;
    if (info.trim() !== "suggestion") continue;
    const margin = new RegExp(`^ {0,${indent.length}}`);
    const content = lines.slice(first, at).map((line) => line.replace(margin, ""));
    found.push(asSuggestion(content));
  }
  return found;
}

/** A suggestion's last line end is implied, so a last line that is blank needs one of its own. */
export function asSuggestion(lines: readonly string[]): string {
  return lines.join("\n") + (lines.at(-1) === "" ? "\n" : "");
}
