import type { Candidate } from "../../../core/anchor/anchor.ts";
import type { AnchorView, NoteView } from "../../../core/review/view.ts";
import { ONLY_IN_COMMIT } from "../../../core/series/commit.ts";
import { shortId } from "../../../core/text/wording.ts";
import { type Look, pathLabel, placeLabel } from "../../terminal/look.ts";
import { wrap } from "../../terminal/text.ts";

/**
 * Why a note is where it is, and what to type if it has no place.
 * @param scope the options that a suggested command must repeat
 */
export function drawPlacement(
  look: Look,
  { id, anchor, commit, message }: NoteView,
  explained: boolean,
  scope: string,
): string[] {
  if (!anchor || message || (!explained && anchor.state !== "ambiguous")) return [];
  if (commit && anchor.evidence.method === ONLY_IN_COMMIT) {
    const why = "The code is in its commit, but not in the whole change. To see it there:";
    return ["", look.paint.faint(why), `  git review diff --commit ${commit.number}${scope}`];
  }
  const move = (location: string, { side }: Pick<Candidate, "side">) =>
    `  git review move ${shortId(id)} ${location}${side === "old" ? " --side old" : ""}${scope}`;
  const commands =
    anchor.state === "stale"
      ? [move(anchor.origin.start === null ? "PATH" : "PATH:LINE", anchor.origin)]
      : anchor.candidates.map((place) => move(asOperand(placeLabel(look, place)), place));
  return [
    "",
    ...wrap(explain(look, anchor), look.columns).map((line) => look.paint.faint(line)),
    ...commands,
  ];
}

/** A location that a shell passes on as it is, and that is not taken for an option. */
function asOperand(location: string): string {
  const word = location.startsWith("-") ? `./${location}` : location;
  return /^[\p{L}\p{N}_./:@+,-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function explain(look: Look, anchor: AnchorView): string {
  const { state, origin, current, evidence } = anchor;
  const subject = origin.start === null ? "file" : "code";
  if (state === "ambiguous") return `The ${subject} is now in several places. To pick one:`;
  if (!current) return `${whyUnplaced(look, anchor)} To place the note yourself:`;
  if (state === "exact")
    return origin.start === null
      ? "The file is where it was."
      : "The code is unchanged, and where it was.";
  const written = `Written on ${placeLabel(look, origin)}.`;
  if (evidence.method === "by-hand")
    return `${written} The note was moved by hand, and follows its code from there.`;
  return `${written} ${origin.start === null ? "The file was renamed." : whatHappened(anchor)}`;
}

function whatHappened({
  origin,
  current,
  edited,
  evidence: { method, score },
}: AnchorView): string {
  const inOtherFile = current?.path !== origin.path;
  if (!edited) {
    if (method !== "diff")
      return `The same code is now ${inOtherFile ? "in another file" : "at another place in the file"}.`;
    return `The code is unchanged, but ${inOtherFile ? "its file was renamed" : "lines above it came or went"}.`;
  }
  const code = inOtherFile ? "The code is now in another file, and" : "The code";
  if (method === "white-space") return `${code} differs only in white space.`;
  if (method === "reflow") return `${code} has the same words, wrapped differently.`;
  return `${code} was edited: it is ${Math.round(100 * score)}% like the original.`;
}

function whyUnplaced(look: Look, { origin, evidence }: AnchorView): string {
  switch (evidence.method) {
    case "file-gone":
      return `${pathLabel(look, origin.path)} is gone, and no new file is like it.`;
    case "detached":
      return "The note came from elsewhere, without a place in this code.";
    case "code-unavailable":
      return "This clone lacks the code under review.";
    default:
      return "The code was removed or rewritten: nothing new is clearly the same. If it comes back, so does the note.";
  }
}
