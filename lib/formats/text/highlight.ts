import { unique } from "../../core/collections.ts";
import { languageOf } from "./languages.ts";

export type TokenKind = "keyword" | "string" | "literal" | "comment" | "name" | "type";

/** A line's tokens, joined, are the line. The text is as given: whoever draws it makes it safe. */
export interface Token {
  text: string;
  kind: TokenKind | null;
}

/** The tokens of each of a file's consecutive lines. Where it cannot tell, a line is one plain token. */
export type Highlighter = (path: string, lines: readonly string[]) => Token[][];

/** Limits on what is highlighted. Larger text is generated, and would take seconds. */
const MOST_CHARACTERS = 256 * 1024;
const LONGEST_LINE = 2000;

const SCOPES: Record<TokenKind, string> = {
  keyword: "keyword name selector-tag template-tag bullet meta",
  string: "string regexp char link code",
  literal: "number literal symbol",
  comment: "comment quote doctag",
  name: "title section attr attribute selector-class selector-id",
  type: "type built_in",
};
const KINDS = new Map<string, TokenKind | null>([
  ...Object.entries(SCOPES).flatMap(([kind, scopes]) =>
    scopes.split(" ").map((scope) => [`hljs-${scope}`, kind as TokenKind] as const),
  ),
  ["hljs-subst", null],
]);
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', "#x27": "'" };

export const noHighlighting: Highlighter = (_, lines) =>
  lines.map((text) => [{ text, kind: null }]);

/** Loads the grammars that these files need and no others, as loading them all is slow. */
export async function loadHighlighter(paths: Iterable<string>): Promise<Highlighter> {
  const languages = unique([...paths].flatMap((path) => languageOf(path) ?? []));
  if (languages.length === 0) return noHighlighting;
  const { default: engine } = await import("highlight.js/lib/core");
  for (const language of languages.filter((it) => !engine.getLanguage(it))) {
    const grammar = await import(`highlight.js/lib/languages/${language}`);
    engine.registerLanguage(language, grammar.default);
  }
  return (path, lines) => {
    const language = languageOf(path);
    const text = lines.map((line) => (line.length > LONGEST_LINE ? "" : line)).join("\n");
    if (!language || !engine.getLanguage(language) || text.length > MOST_CHARACTERS)
      return noHighlighting(path, lines);
    const tokens = tokensOf(engine.highlight(text, { language, ignoreIllegals: true }).value);
    return lines.map((line, at) => {
      const found = tokens[at] ?? [];
      return found.map((it) => it.text).join("") === line ? found : [{ text: line, kind: null }];
    });
  };
}

/** Reads tokens out of highlight.js's HTML, its only promised output: nested spans around escaped text. */
function tokensOf(html: string): Token[][] {
  const lines: Token[][] = [[]];
  const open: (TokenKind | null)[] = [];
  for (const [piece, scope] of html.matchAll(/<span class="([^" ]*)[^>]*>|<\/span>|\n|[^<\n]+/g)) {
    const kind = open.at(-1) ?? null;
    if (scope !== undefined) open.push(KINDS.has(scope) ? (KINDS.get(scope) ?? null) : kind);
    else if (piece === "</span>") open.pop();
    else if (piece === "\n") lines.push([]);
    else {
      const text = piece.replace(/&([#\w]+);/g, (whole, name: string) => ENTITIES[name] ?? whole);
      lines.at(-1)?.push({ text, kind });
    }
  }
  return lines;
}
