import MarkdownIt from "markdown-it";
import { useMemo } from "preact/hooks";
import { splitLines } from "../../../../core/changeset/content.ts";
import { visibleText } from "../../../../formats/text/visible.ts";
import { CodeText } from "./code-text.tsx";

/** No HTML, and no image to fetch: one is shown as a link. A link's title is its address. */
const markdown = new MarkdownIt({ html: false, breaks: true, linkify: true }).disable("image");
markdown.validateLink = (url) => /^(https?:\/\/|mailto:)/i.test(url);
markdown.core.ruler.push("attributes", ({ tokens }) => {
  for (const token of tokens.flatMap((it) => [it, ...(it.children ?? [])])) {
    // A table's alignment comes as a style, which the page's policy forbids.
    if (token.tag === "th" || token.tag === "td") token.attrs = null;
    if (token.type === "fence") token.info = token.info.trim() === "suggestion" ? "suggestion" : "";
    if (token.type !== "link_open") continue;
    token.attrSet("title", `${token.attrGet("href")}`);
    token.attrSet("target", "_blank");
    token.attrSet("rel", "noopener noreferrer");
  }
});

export function Markdown({ text }: { text: string }) {
  // An entity can spell a control character, so what is rendered is checked again.
  const html = useMemo(
    () => visibleText(markdown.render(visibleText(text))).replaceAll("<U+", "&lt;U+"),
    [text],
  );
  return <div class="prose" dangerouslySetInnerHTML={{ __html: html }} />;
}

/** Lines that are quoted, not part of the diff. */
export function Quote(props: {
  lines: readonly string[];
  kind: "added" | "removed" | "context";
  start?: number | null;
}) {
  const { lines, kind, start } = props;
  const Tag = ({ added: "ins", removed: "del", context: "span" } as const)[kind];
  return (
    <>
      {lines.map((text, at) => (
        <div class={`quoted ${kind}`} key={at}>
          <span class="sign">
            {{ added: "+", removed: "-", context: start && start + at }[kind]}
          </span>
          <Tag class="text">
            <CodeText text={text} />
          </Tag>
        </div>
      ))}
    </>
  );
}

/** @param before the lines that it replaces, if they are known */
export function Suggestion({ before, text }: { before: readonly string[] | null; text: string }) {
  return (
    <figure class="quote">
      <figcaption>{text === "" ? "Suggested deletion" : "Suggested change"}</figcaption>
      <Quote lines={before ?? []} kind="removed" />
      <Quote lines={splitLines(text)} kind="added" />
    </figure>
  );
}
