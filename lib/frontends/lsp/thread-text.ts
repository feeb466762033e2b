// A thread in words. Whatever others wrote is data: it brings no markup, picture or command into an editor.
import MarkdownIt from "markdown-it";
import { once } from "../../core/memoize.ts";
import type { NoteView } from "../../core/review/view.ts";
import { fenced } from "../../core/text/fences.ts";
import { PROOF_LABELS, STATUS_LABELS } from "../../core/text/labels.ts";
import { shorten } from "../../core/text/shorten.ts";
import { plural, shortId } from "../../core/text/wording.ts";
import {
  notedLines,
  speakerName,
  threadEntries,
  traits,
  writerName,
} from "../../formats/report/describe.ts";
import { escapeMarkdown } from "../../formats/text/markdown.ts";
import { visibleLine, visibleText } from "../../formats/text/visible.ts";

const SUMMARY_LENGTH = 400;
const NAME_LENGTH = 40;

/** A text on one line, cut to a length. */
export function firstWords(text: string, length = NAME_LENGTH): string {
  return visibleLine(shorten(text.replace(/\s+/g, " ").trim(), length));
}

/** What tells a thread from others in a menu: `Reviewer's “Why not a set?”` */
export function threadName(note: NoteView): string {
  return `${firstWords(speakerName(note))}'s “${firstWords(note.body)}”`;
}

/** One line for a list of problems. */
export function threadSummary(note: NoteView, about: string | null): string {
  const { replies, body } = note;
  const facts = [
    ...traitsOf(note),
    ...(replies.length > 0 ? [plural(replies.length, "reply", "replies")] : []),
  ];
  const said = `${writerName(note)}: ${firstWords(body, SUMMARY_LENGTH)}`;
  return visibleLine(
    `${about ? `${about}. ` : ""}${said}${facts.length > 0 ? ` (${facts.join(", ")})` : ""}`,
  );
}

/** The traits that a mark's `about` does not tell. */
function traitsOf(note: NoteView): string[] {
  const { anchor, proof } = note;
  const isOnLines = anchor?.current?.side === "new";
  return [
    ...traits(isOnLines ? note : { ...note, anchor: null }),
    ...(proof && proof !== "verified" ? [PROOF_LABELS[proof]] : []),
  ];
}

/** How the parts of a thread are written. */
export interface Style {
  words(line: string): string;
  name(line: string): string;
  body(text: string): string;
  code(lines: string, language: string): string;
}

const indented = (text: string) =>
  visibleText(text)
    .trimEnd()
    .replace(/^(?=.)/gm, "    ");

export const PLAIN: Style = {
  words: visibleLine,
  name: visibleLine,
  body: indented,
  code: indented,
};

/** A text stays as it was typed, and is not written anew as for VS Code: Neovim would show every escape. */
export const MARKDOWN: Style = {
  words: (line) => escapeMarkdown(visibleLine(line)),
  name: (line) => `**${MARKDOWN.words(line)}**`,
  body(text) {
    // A block quote ends whatever the text leaves open.
    const quote = (it: string) => it.replace(/^/gm, "> ").replace(/^> $/gm, ">");
    const visible = visibleText(text).trimEnd();
    return quote(isHarmless(quote(visible)) ? visible : fenced(visible, "text"));
  },
  code: (lines, language) => fenced(visibleText(lines), language),
};

/** The whole thread. `about` says where it is from, if not from the lines at hand. */
export function threadText(note: NoteView, about: string | null, style: Style): string {
  const { status, id, body, suggestion, anchor, createdAt } = note;
  const language = /\.(\w{1,10})$/.exec(anchor?.origin.path ?? "")?.[1] ?? "";
  const facts = [createdAt.slice(0, 10), STATUS_LABELS[status], ...traitsOf(note), shortId(id)];
  const lost = anchor?.current?.side !== "new" && notedLines(note)?.lines.join("\n");
  const blocks = [
    about && style.words(about),
    lost && style.code(lost, language),
    [style.name(writerName(note)), ...facts.map((it) => style.words(it))].join(" · "),
    body.trim() && style.body(body),
    suggestion === "" && "Suggests to delete these lines.",
    suggestion && `Suggests:\n\n${style.code(suggestion.replace(/\n$/, ""), language)}`,
    ...threadEntries(note).flatMap((entry) => [
      `${style.name(entry.speakerName)} ${entry.what} · ${style.words(entry.at.slice(0, 10))}`,
      entry.body?.trim() && style.body(entry.body),
    ]),
  ];
  return blocks.filter(Boolean).join("\n\n");
}

const parser = once(() =>
  Object.assign(new MarkdownIt({ html: true }), { validateLink: () => true }),
);

/** What another parser could take for a tag, a link or a picture, though this one does not. */
const LOOKS_LIKE_MARKUP = /<[a-z/!?]|\][(:]|!\[/i;

/** Whether Markdown has no HTML, no picture, no link but to the web, and no hidden character as an entity. */
function isHarmless(markdown: string): boolean {
  if (!/[<[&]/.test(markdown)) return true;
  const found = {};
  const blocks = parser().parse(markdown, found);
  const tokens = blocks.flatMap((token) => token.children ?? token);
  return (
    !("references" in found) &&
    tokens.every((token) => {
      const { type, content } = token;
      if (type === "link_open") return /^https?:\/\//.test(`${token.attrGet("href")}`);
      if (type === "text")
        return !LOOKS_LIKE_MARKUP.test(content) && content === visibleText(content);
      return type !== "image" && !type.startsWith("html_");
    })
  );
}
