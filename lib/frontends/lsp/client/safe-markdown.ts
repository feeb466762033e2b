// A comment's Markdown for an editor's own renderer, which would fetch images and follow links of any
// scheme. Filtering the text would depend on two parsers agreeing, so it is parsed and written anew.
import MarkdownIt, { type Token } from "markdown-it";
import { fenced } from "../../../core/text/fences.ts";
import { codeSpan } from "../../../formats/text/markdown.ts";
import { visibleLine, visibleText } from "../../../formats/text/visible.ts";

const parser = new MarkdownIt({ html: false, linkify: true }).disable("image");
parser.validateLink = (url) => /^(https?:\/\/|mailto:)/i.test(url);

/** One line that means nothing but its words, not even an address. */
export function literal(line: string): string {
  // An escaped backtick can still mislead a parser about where code is.
  return visibleLine(line).replace(/[!-/:-@[-`{-~]/g, (it) => (it === "`" ? "&#96;" : `\\${it}`));
}

/** The same comment with no HTML, no image, and no link but to the web. An image becomes a link to it. */
export function safeMarkdown(source: string): string {
  const text = visibleText(source);
  const tokens = parser.parse(text, {});
  const blocks: string[] = [];
  /** For each open quote and list item, what its next line and its later lines start with. */
  const margins: { next: string; later: string }[] = [];
  const add = (lines: string[]) => {
    const margined = lines.map((line) => {
      const margin = margins.map(({ next }) => next).join("");
      for (const it of margins) it.next = it.later;
      return margin + line;
    });
    blocks.push(margined.join("\n"));
  };
  // A code block leaves its list or quote, as parsers differ on where an indented one ends.
  const addCode = (code: string, info = "") => {
    blocks.push(fenced(code.replace(/\n$/, ""), /^[\w+#.-]+$/.test(info) ? info : ""));
    for (const it of margins) if (it.later.trim() === "") it.next = it.later = "";
  };
  let isInTable = false;
  tokens.forEach((token, at) => {
    const { type, markup, info, content, map } = token;
    if (type === "table_open") addCode(text.split("\n").slice(map?.[0], map?.[1]).join("\n"));
    if (type === "table_open" || type === "table_close") isInTable = !isInTable;
    if (isInTable) return;
    if (type === "fence" || type === "code_block") addCode(content, info.trim());
    else if (type === "hr") add(["***"]);
    else if (type === "blockquote_open") margins.push({ next: "> ", later: "> " });
    else if (type === "list_item_open") {
      const next = `${info}${markup} `;
      margins.push({ next, later: " ".repeat(next.length) });
    } else if (type === "blockquote_close" || type === "list_item_close") margins.pop();
    else if (type === "inline") {
      const line = inline(token.children ?? []);
      add((tokens[at - 1]?.type === "heading_open" ? `**${line}**` : line).split("\n"));
    }
  });
  return blocks.join("\n\n");
}

function inline(tokens: readonly Token[]): string {
  let address: string | null = null;
  const write = (token: Token): string => {
    const { type, content, markup } = token;
    if (type === "link_open") {
      address = `${token.attrGet("href")}`.replace(/[^\w%#&+,./:=?@~-]/g, percentEncoded);
      return address && "[";
    }
    if (type === "link_close") {
      // The title shows where it leads, whatever its text says.
      const end = address ? `](${address} "${address}")` : "";
      address = null;
      return end;
    }
    if (type === "softbreak" || type === "hardbreak") return "  \n";
    if (/^(em|strong|s)_(open|close)$/.test(type)) return markup;
    // Code stays text if it could end a link, or if a renderer could end the span elsewhere.
    const isCode = type === "code_inline" && address === null && !/\]\(|`|\\$/.test(content);
    return isCode ? codeSpan(visibleLine(content)) : literal(content);
  };
  return tokens.map(write).join("");
}

/** The parser has encoded all that is not ASCII. */
function percentEncoded(character: string): string {
  return `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
}
