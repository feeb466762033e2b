// Candidates as the scripts in hooks/completion read them: a line that says how to go on, then one for each.
import type { Shell } from "../../../actions/completion.ts";
import type { Name } from "../../../actions/names.ts";
import { clip, safeLine } from "../../terminal/text.ts";
import type { Candidates } from "./candidates.ts";
import type { TypedLine } from "./command-line.ts";

const DESCRIPTION_COLUMNS = 60;

/** @param isListing whether bash will list the replies, and not insert one of several */
export function replies(
  shell: Shell,
  candidates: Candidates,
  line: TypedLine,
  isListing: boolean,
): string[] {
  // A name with a control character could steer the terminal, or pass for two replies.
  const names = candidates.names.filter(({ word }) => word !== "" && safeLine(word) === word);
  const how = candidates.else ?? (candidates.unfinished ? "unfinished" : "words");
  if (shell === "bash") return forBash(how, { ...candidates, names }, line, isListing);
  const [separator, escape] =
    shell === "zsh"
      ? [":", (text: string) => text.replace(/[\\:]/g, "\\$&")]
      : ["\t", (text: string) => text];
  return [
    how,
    ...names.map((it) => [it.word, description(it)].filter(Boolean).map(escape).join(separator)),
  ];
}

function description({ about = "" }: Name): string {
  const start = about.slice(0, 4 * DESCRIPTION_COLUMNS).replace(/\s+/g, " ");
  return clip(safeLine(start.trim()), DESCRIPTION_COLUMNS);
}

/** Bash neither matches, quotes nor describes, and under git's completion it adds no space. */
function forBash(
  how: string,
  { names, opaque, unfinished }: Candidates,
  { current, quote, kept }: TypedLine,
  isListing: boolean,
): string[] {
  const matching = names.filter(({ word }) => word.startsWith(current));
  const isDescribed = isListing && opaque && matching.length > 1;
  const lines = matching.map((name) => {
    const text = quoted(name.word.slice(kept), quote);
    if (isDescribed && name.about) return `${text}  -- ${description(name)}`;
    return unfinished || quote ? text : `${text} `;
  });
  return [isDescribed ? "described" : how, ...lines];
}

/** Inside a quote that is open, which bash closes itself. */
function quoted(text: string, quote: string): string {
  if (quote === "'") return text.replaceAll("'", "'\\''");
  if (quote === '"') return text.replace(/["\\$`]/g, "\\$&").replaceAll("!", '"\\!"');
  return text.replace(/[^\w\u0080-\uffff%+,./:=@-]/g, "\\$&");
}
