import { browseFile } from "../../../actions/browse.ts";
import type { Place } from "../../../core/anchor/anchor.ts";
import { splitLines, wholeText } from "../../../core/changeset/content.ts";
import { ReviewError } from "../../../core/error.ts";
import type { Seen } from "../../../core/review/draft.ts";
import { placeName } from "../../../core/text/wording.ts";
import type { ReadOptions } from "../../../engine/options.ts";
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
  const path = side === "old" ? document.path : (await requireFile(workTrees, document.uri)).path;
  return async (options) => {
    const content = await browseFile(side, path, options);
    const seen = { ...unseen, blob: content?.id ?? null };
    const now = wholeText(content);
    // Without a text, the action says why there can be no note on lines.
    const found = lines && now ? chosenLines(splitLines(shown), now, lines) : lines;
    if (lines && !found) {
      throw new ReviewError(
        "revision_conflict",
        `${placeName({ path, ...lines })} is no longer the code that was chosen`,
        { hint: "save the file, and choose the lines again" },
      );
    }
    return { place: { path, side, start: found?.start ?? null, end: found?.end ?? null }, seen };
  };
}
