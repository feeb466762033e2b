import MarkdownIt from "markdown-it";
import { useMemo } from "preact/hooks";
import { splitLines } from "../../../../core/changeset/content.ts";
import { visibleLine, visibleText } from "../../../../formats/text/visible.ts";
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

markdown.core.ruler.push("tasks", ({ tokens, Token }) => {
  tokens.forEach(({ children }, at) => {
    const [first] = children ?? [];
    const [box, mark] = (first?.type === "text" && /^\[([ xX])\] /.exec(first.content)) || [];
    if (!first || !box || tokens[at - 2]?.type !== "list_item_open") return;
    tokens[at - 2]?.attrSet("class", "task");
    const input = new Token("task", "input", 0);
    input.attrs = [
      ["type", "checkbox"],
      ["disabled", ""],
      ["aria-label", "Done"],
    ];
    if (mark !== " ") input.attrSet("checked", "");
    first.content = first.content.slice(box.length);
    children?.unshift(input);
  });
});

/** The first line of a comment, without its markup. */
export function gist(text: string): string {
  const first = markdown
    .parse(text.slice(0, 1000), {})
    .find(({ content }) => content.trim() !== "");
  const words = first?.children?.map((it) => (it.type.endsWith("break") ? "\n" : it.content));
  return visibleLine(/\S.{0,200}/.exec(words?.join("") ?? first?.content ?? text)?.[0] ?? "");
}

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
