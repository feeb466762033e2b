import { browseFile } from "../../../actions/browse.ts";
import type { Place } from "../../../core/anchor/anchor.ts";
import { splitLines, wholeText } from "../../../core/changeset/content.ts";
import { ReviewError } from "../../../core/error.ts";
import type { Seen } from "../../../core/review/draft.ts";
import { placeName } from "../../../core/text/wording.ts";
import type { ReadOptions } from "../../../engine/options.ts";
import { showsAs } from "../editor-text.ts";
import { followLines, withinText } from "../note-lines.ts";
import type { TreeFile, WorkTrees } from "../work-trees.ts";
import { chosenLines } from "./chosen-lines.ts";
import type { Selection } from "./protocol.ts";

export async function requireFile(workTrees: WorkTrees, uri: string): Promise<TreeFile> {
  const file = await workTrees.fileAt(uri);
  if (file) return file;
  throw new ReviewError("location_not_found", `${uri} is in no work tree`);
}

/** Gives the way to find a selection in the review's code, to be called in the same turn as the write. */
export async function placeSelection(
  workTrees: WorkTrees,
  { document, lines, shown }: Selection,
): Promise<(options: ReadOptions) => Promise<{ place: Place | null; seen: Seen }>> {
  const unseen = { fingerprint: null, blob: null };
  if (document.kind === "overview") return () => Promise.resolve({ place: null, seen: unseen });
  const side = document.kind;
  const { path, tree } =
    side === "old" ? { ...document, tree: null } : await requireFile(workTrees, document.uri);
  return async (options) => {
    const content = await browseFile(side, path, options);
    const seen = { ...unseen, blob: content?.id ?? null };
    if (!lines) return { place: { path, side, start: null, end: null }, seen };
    // First through what has been edited since, as for a draft; then to the lines that git stores for those.
    const latest = tree?.textOf(path) ?? shown;
    const followed = showsAs(latest, shown)
      ? lines
      : followLines(path, withinText(lines, shown), shown, latest);
    const stored = wholeText(content);
    // Without a text, the action says why there can be no note on lines.
    const found = followed && stored ? chosenLines(splitLines(latest), stored, followed) : followed;
    if (found) return { place: { path, side, ...found }, seen };
    throw new ReviewError(
      "revision_conflict",
      `${placeName({ path, ...lines })} is no longer the code that was chosen`,
      { hint: "save the file, and choose the lines again" },
    );
  };
}
