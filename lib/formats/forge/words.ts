// A note's words as a forge shows them, and back.
import type { Place } from "../../core/anchor/anchor.ts";
import type { LocalComment, Words } from "../../core/forge/local-comments.ts";
import type { Author, Decision } from "../../core/review/event.ts";
import { suggestionIn } from "../../core/review/suggestion.ts";
import { closeFence, findFences } from "../../core/text/fences.ts";
import { placeName, plainText } from "../../core/text/wording.ts";
import { codeSpan, suggestionBlock } from "../text/markdown.ts";

const SUGGESTED = "Suggested change:";
const DECIDED: Record<Decision, [done: string, proposed: string]> = {
  resolve: ["Resolved", "Proposes to resolve"],
  dismiss: ["Dismissed", "Proposes to dismiss"],
  "accept-risk": ["Risk accepted", "Proposes to accept the risk"],
  reopen: ["Reopened", "Proposes to reopen"],
};

/** A suggestion can be applied there only if the comment is on the very lines that it replaces. */
export function writeWords({ body, suggestion }: Words, applicable: boolean): string {
  const text = closeFence(body.replaceAll("\r\n", "\n").trimEnd());
  if (suggestion === null) return text;
  const block = suggestionBlock(
    suggestion.replaceAll("\r\n", "\n"),
    applicable ? "suggestion" : "text",
  );
  return `${text}\n\n${applicable ? "" : `${SUGGESTED}\n`}${block}`;
}

/** Takes the suggestion out of a text that has exactly one. */
export function readWords(text: string): Words {
  const lines = text.split("\n");
  const [fence, another] = findFences(lines).filter(
    ({ info, open }) => info === "suggestion" || (info === "text" && lines[open - 1] === SUGGESTED),
  );
  if (!fence?.close || another) return { body: text, suggestion: null };
  const before = lines.slice(0, fence.info === "text" ? fence.open - 1 : fence.open);
  const around = [before, lines.slice(fence.close + 1)].map((part) => part.join("\n").trim());
  return {
    body: around.filter(Boolean).join("\n\n") || "Suggested change",
    suggestion: suggestionIn(lines, fence),
  };
}

/** Whether a remark's text is just what we would have written for these words. */
export function isTextOf(words: Words, text: string): boolean {
  return [true, false].some((applicable) => plainText(writeWords(words, applicable)) === text);
}

/** A name or a path, kept from turning into markup or mentioning anybody. */
function literal(text: string): string {
  return codeSpan(text.replace(/[\r\n\u2028\u2029]/g, " ").slice(0, 1000));
}

export function placeHeading(place: Place, forgeComment = ""): string {
  const side = place.side === "old" ? " before the change" : "";
  return `**On ${literal(placeName(place))}${side}**${forgeComment}`;
}

export function replyHeading(url: string): string {
  return `**In reply to** ${url}`;
}

/** What a reader must know besides the words: how much they weigh, and whose they are if not the poster's. */
export function commentHeadings(local: LocalComment, poster: Author | null): string[] {
  const { id, note, decision, author, provenance } = local;
  const weight = [
    note.severity === "note" ? "" : `${note.severity} severity`,
    note.kind === "defect" || note.kind === "question" ? note.kind : "",
  ];
  const label = decision
    ? DECIDED[decision.type][decision.proposal ? 1 : 0]
    : id === note.id && weight.filter(Boolean).join(" ");
  const headings = label ? [`**${label.charAt(0).toUpperCase()}${label.slice(1)}**`] : [];
  const name = literal(author.name || author.email);
  if (provenance.kind !== "human") {
    const producer = provenance.producer ? ` ${literal(provenance.producer)}` : "";
    headings.push(`**From ${name}** (${provenance.kind}${producer})`);
  } else if (author.email.toLowerCase() !== poster?.email.toLowerCase()) {
    headings.push(`**From ${name}**`);
  }
  return headings;
}
