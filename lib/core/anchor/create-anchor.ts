import { excerptOf, type FileContent } from "../changeset/content.ts";
import { digest } from "../digest.ts";
import { type Anchor, CONTEXT_LINES, type Place, placeOf } from "./anchor.ts";

/**
 * The most characters kept of a context line. It only serves to recognise a place, so a minified line is
 * cut.
 */
const CONTEXT_WIDTH = 500;

/** Quotes a place's lines with their context. Null if the content does not hold those lines. */
export function createAnchor(
  place: Place,
  content: FileContent,
  known: Pick<Anchor, "commit" | "hunkFingerprint">,
): Anchor | null {
  const identity = { ...placeOf(place), ...known, blob: content.id };
  const { start, end } = place;
  if (start === null || end === null) {
    return {
      ...identity,
      text: null,
      before: [],
      after: [],
      contentFingerprint: digest(content.id),
    };
  }
  const excerpt = excerptOf(content, start, end, CONTEXT_LINES);
  if (!excerpt) return null;
  const [from, to] = [start - excerpt.start, end + 1 - excerpt.start];
  const text = excerpt.lines.slice(from, to).join("\n");
  const before = excerpt.lines.slice(0, from).map(clipContext);
  const after = excerpt.lines.slice(to).map(clipContext);
  return { ...identity, text, before, after, contentFingerprint: digest(text) };
}

export function clipContext(line: string): string {
  return line.length > CONTEXT_WIDTH
    ? line.slice(0, CONTEXT_WIDTH).replace(/[\ud800-\udbff]$/, "")
    : line;
}

/** The anchor of a comment that names a place which is not there. It has none until it is moved. */
export function detachedAnchor(place: Place, text: string | null = null): Anchor {
  return {
    ...placeOf(place),
    commit: null,
    blob: null,
    text: place.start === null ? null : text,
    before: [],
    after: [],
    hunkFingerprint: null,
    contentFingerprint: digest(text ?? ""),
    detached: true,
  };
}
