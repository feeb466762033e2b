// Making sure that a note is written on the very lines that the user chose.
import { join } from "node:path";
import { previewAnchor } from "../../actions/preview.ts";
import { createAnchor } from "../../core/anchor/create-anchor.ts";
import { reanchorer } from "../../core/anchor/reanchor.ts";
import { splitLines, textContent } from "../../core/changeset/content.ts";
import { ReviewError } from "../../core/error.ts";
import { hasRawBytes } from "../../core/text/raw-bytes.ts";
import { placeName } from "../../core/text/wording.ts";
import { readReview } from "../../engine/open/open.ts";
import type { WriteOptions } from "../../engine/options.ts";
import { readText, showsLines } from "./editor-text.ts";
import type { Lines } from "./ranges.ts";
import type { TreeFile } from "./work-trees.ts";

/**
 * Fails unless a note on these lines would quote what the editor shows there.
 * @param options those of the `run` or `write` that this is called in
 */
export async function checkNoteLines(
  { tree, path }: TreeFile,
  lines: Lines,
  options: WriteOptions,
): Promise<void> {
  const [shown, unsaved] = [tree.textOf(path) ?? "", options.unsaved?.has(path)];
  const saved = readText(join(tree.root, path));
  const place = { path, ...lines };
  if (saved === null) throw refusal(`${path} is not on disk`, "save first");
  const anchor = await previewAnchor(place, options);
  const quoted = anchor?.text ?? "";
  if (unsaved && hasRawBytes(saved) && /\P{ASCII}/u.test(quoted))
    throw refusal(`${path} is not UTF-8, so the bytes of unsaved lines are unknown`, "save first");
  if (showsLines({ start: lines.start, lines: quoted.split("\n") }, splitLines(shown))) return;
  const hint = unsaved ? "save first" : "note the review's own lines with `git review ui`";
  throw refusal(`${placeName(place)} is not what the review has there`, hint);
}

/** The id of the review that a note would go to. */
export function currentReview(options: WriteOptions): Promise<string> {
  return readReview(options, ({ id }) => Promise.resolve(id));
}

/** Fails if a note would go to another review than the one that it was begun in. */
export async function checkSameReview(begunIn: string, options: WriteOptions): Promise<void> {
  if ((await currentReview(options)) === begunIn) return;
  throw new ReviewError("revision_conflict", `it was begun in another review, ${begunIn}`, {
    hint: "switch back, or choose its lines again",
  });
}

/** An editor has an empty line after the last line end, which is no line of the file. */
export function withinText({ start, end }: Lines, text: string): Lines {
  const count = splitLines(text).length;
  const within = (line: number) => (line === count + 1 ? Math.max(1, count) : line);
  return { start: within(start), end: within(end) };
}

/** Where lines that were chosen in one text are in a later one. Null if they are gone, edited or in doubt. */
export function followLines(
  path: string,
  lines: Lines,
  before: string,
  after: string,
): Lines | null {
  const place = { path, side: "new", ...lines } as const;
  const anchor = createAnchor(place, textContent("", before), {
    commit: null,
    hunkFingerprint: null,
  });
  const file = reanchorer({ path, before: splitLines(before), after: splitLines(after) });
  const found = anchor && file.nearby(anchor);
  const { start, end } = found?.current ?? {};
  return start && end && !found?.edited ? { start, end } : null;
}

function refusal(message: string, hint: string): ReviewError {
  return new ReviewError("invalid_input", message, { hint });
}
