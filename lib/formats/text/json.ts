import { ReviewError } from "../../core/error.ts";
import { checkLimit, LIMITS } from "../../core/limits.ts";

/** Parses JSON that a person or a model wrote, bare or in one Markdown fence. */
export function parseJson(text: string, subject: string): unknown {
  const json = unwrapJson(text, subject);
  if (json.trim() === "") {
    throw new ReviewError("invalid_input", `${subject} is empty`, { hint: "it should hold JSON" });
  }
  checkLimit("jsonDepth", nestingDepth(json), subject, "flatten it");
  try {
    return JSON.parse(json);
  } catch (cause) {
    const reason = (cause as Error).message.replace(
      /( in JSON)? at position (\d+).*/s,
      (_, __, at: string) => {
        const before = text.slice(0, text.indexOf(json) + Number(at));
        return ` at line ${before.split("\n").length}, column ${before.length - before.lastIndexOf("\n")}`;
      },
    );
    throw new ReviewError(
      "invalid_input",
      `${subject} is not valid JSON: ${reason.replace(/\s+/g, " ")}`,
      {
        hint: "mend the syntax; JSON allows no comments, single quotes or trailing commas",
        cause,
      },
    );
  }
}

/**
 * The text without any Markdown around its JSON. Prose may start with a bracket too, but no line of
 * valid JSON is a fence. A text that opens with a field is JSON at fault, whatever fences it holds.
 */
export function unwrapJson(text: string, subject: string): string {
  return /^\s*(\[\s*)?\{\s*"/.test(text) ? text : unfence(text, subject);
}

/** The content of the text's one Markdown fence, or the text itself if it has none. */
export function unfence(text: string, subject: string): string {
  const marks = [...text.matchAll(/^ {0,3}(?:```|~~~).*$/gm)];
  const [open, close] = marks;
  if (!open || !close) return text;
  if (marks.length > 2) {
    throw new ReviewError("invalid_input", `${subject} holds several Markdown code blocks`, {
      hint: "keep only the block to be read",
    });
  }
  return text.slice(open.index + open[0].length, close.index);
}

/** How deeply the text's brackets nest, counted no further than just past the limit. */
export function nestingDepth(json: string): number {
  let [depth, deepest, quoted] = [0, 0, false];
  for (let at = 0; at < json.length && deepest <= LIMITS.jsonDepth.most; at++) {
    const character = json[at];
    if (character === '"') quoted = !quoted;
    else if (quoted) at += character === "\\" ? 1 : 0;
    else if (character === "[" || character === "{") deepest = Math.max(deepest, ++depth);
    else if (character === "]" || character === "}") depth--;
  }
  return deepest;
}
