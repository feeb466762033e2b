import MarkdownIt from "markdown-it";
import { once } from "../../../core/memoize.ts";
import { escapeHtml } from "../../text/markdown.ts";
import { visibleText } from "../../text/visible.ts";

/** Text that is known to be safe as HTML.  */
export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

export type Content = Markup | string | number | false | null | undefined | readonly Content[];

/** A template in which every value is text, unless it is `Markup`. So nothing can be left unescaped. */
export function markup(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(parts.map((part, at) => part + sourceOf(values[at])).join(""));
}

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (typeof content === "string")
    return escapeHtml(visibleText(content)).replaceAll('"', "&quot;");
  if (typeof content === "number") return `${content}`;
  return content ? content.map(sourceOf).join("") : "";
}

/**
 * The Markdown renderer: no HTML, no images to fetch, and links as the text that was typed, so that none
 * hides its address.
 */
const renderer = once(() =>
  new MarkdownIt({ html: false, breaks: true }).disable(["image", "link", "autolink", "reference"]),
);

/** A note's Markdown. */
export function prose(text: string): Markup {
  const html = renderer().render(visibleText(text));
  // An entity can spell a control character, and a table's alignment comes as a style that the page forbids.
  return new Markup(
    `<div class="prose">${visibleText(html).replace(/<(t[hd]) style="[^"]*">/g, "<$1>")}</div>`,
  );
}
