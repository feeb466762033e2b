import MarkdownIt from "markdown-it";
import { groupBy } from "../../core/collections.ts";
import { once } from "../../core/memoize.ts";
import type { VerdictView } from "../../core/review/verdicts.ts";
import { lastPlace, type NoteView, type Shown } from "../../core/review/view.ts";
import { fenced } from "../../core/text/fences.ts";
import { placeName, shortId } from "../../core/text/wording.ts";
import { codeSpan, escapeMarkdown } from "../text/markdown.ts";
import { visibleLine, visibleText } from "../text/visible.ts";
import {
  describeSource,
  inReadingOrder,
  notedLines,
  reviewTitle,
  writerName,
  tally,
  threadEntries,
  type ThreadEntry,
  traits,
  verdictEntry,
} from "./describe.ts";

/** The threads as Markdown, to paste or to hand to a model. No text in it can add HTML, or leave its block. */
export function markdownReport({
  review,
  notes,
  verdicts = [],
}: Pick<Shown, "review" | "notes"> & { verdicts?: VerdictView[] }): string {
  if (!review) return "There is no review yet.\n";
  const facts = [describeSource(review), review.state, tally(notes)].map(words);
  const byFile = groupBy(inReadingOrder(notes), (note) => lastPlace(note)?.path);
  const blocks = [
    `# ${words(reviewTitle(review))}`,
    [codeSpan(review.id), ...facts].join(" · "),
    ...quoted(review.summary),
    ...verdicts.map(verdictEntry).flatMap(entry),
    ...[...byFile].flatMap(([path, threads]) => [
      `## ${path === undefined ? "The whole review" : codeSpan(visibleLine(path))}`,
      ...threads.flatMap(thread),
    ]),
  ];
  return `${blocks.join("\n\n")}\n`;
}

function thread(note: NoteView): string[] {
  const place = lastPlace(note);
  const heading = [
    place ? codeSpan(visibleLine(placeName(place))) : "Note",
    ...[note.status, ...traits(note)].map(words),
    codeSpan(shortId(note.id)),
  ];
  const language = /\.(\w{1,10})$/.exec(place?.path ?? "")?.[1];
  const code = notedLines(note)?.lines.join("\n");
  return [
    `### ${heading.join(" · ")}`,
    ...(code === undefined ? [] : [fenced(visibleText(code), language)]),
    `**${words(writerName(note))}** wrote on ${note.createdAt.slice(0, 10)}:`,
    ...quoted(note.body),
    ...(note.suggestion === null ? [] : [suggestion(note.suggestion)]),
    ...threadEntries(note).flatMap(entry),
  ];
}

function entry({ speakerName: name, what, at, body }: ThreadEntry): string[] {
  return [`**${words(name)}** ${what} on ${at.slice(0, 10)}${body ? ":" : "."}`, ...quoted(body)];
}

function suggestion(lines: string): string {
  return lines === "" ? "Suggested: delete these lines." : fenced(visibleText(lines), "suggestion");
}

function words(text: string): string {
  return escapeMarkdown(visibleLine(text));
}

/**
 * The longest text that is escaped and not simply fenced. In a longer one, finding each fence's end could
 * take minutes.
 */
const LONGEST_ESCAPED = 20_000;
const CODE_OR_TAG = /^(`{3,}).*\n[^]*?^\1`*$|`[^`\n]{1,1000}`|<(?=[a-z/!?])/gim;

/**
 * A body as a block quote, which ends whatever the body leaves open. HTML is escaped, and fenced should
 * that not do.
 */
function quoted(body: string | null): string[] {
  if (!body?.trim()) return [];
  const text = visibleText(body).trimEnd();
  const quote = (it: string) => `> ${it.replaceAll("\n", "\n> ")}`.replace(/^> $/gm, ">");
  if (!hasHtml(quote(text))) return [quote(text)];
  if (text.length > LONGEST_ESCAPED) return [quote(fenced(text))];
  const escaped = quote(text.replace(CODE_OR_TAG, (match) => (match === "<" ? "&lt;" : match)));
  return [hasHtml(escaped) ? quote(fenced(text)) : escaped];
}

const parser = once(() => new MarkdownIt({ html: true }));

function hasHtml(markdown: string): boolean {
  if (!markdown.includes("<")) return false;
  const tokens = parser().parse(markdown, {});
  return tokens.some(({ type, children }) =>
    children ? children.some((child) => child.type === "html_inline") : type === "html_block",
  );
}
