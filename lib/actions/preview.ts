import * as z from "zod/mini";
import type { Anchor } from "../core/anchor/anchor.ts";
import { findComment, type FoundComment } from "../core/review/find-note.ts";
import { LocationInput } from "../core/review/note-input.ts";
import type { AnchorView } from "../core/review/view.ts";
import { inReviewOf } from "../engine/memory/by-note.ts";
import { readReview, requireReview } from "../engine/open/open.ts";
import { readWorkspace } from "../engine/open/workspace.ts";
import type { ReadOptions } from "../engine/options.ts";
import { locator } from "../engine/place/create-anchor.ts";
import { checkDiskLines } from "../engine/place/disk-lines.ts";
import { placeNotes } from "../engine/place/place.ts";
import { openForNote } from "../engine/series/noted-commit.ts";
import { locationFromRoot } from "../engine/typed-path.ts";
import { withRepository } from "../io/git/repository.ts";
import { ADD_OPTIONS, type AddOptions } from "./add.ts";
import { checkArgument, checkOptions, READ_OPTIONS } from "./arguments.ts";

/** The anchor that a note would get, so that a wrong location is refused before anyone types. */
export async function previewAnchor(
  location: LocationInput,
  options: AddOptions = {},
): Promise<Anchor | null> {
  checkArgument("location", LocationInput, location);
  options = checkOptions(ADD_OPTIONS, options);
  return withRepository(options, async (repo) => {
    const { target: open } = await openForNote(await readWorkspace(repo, options), {}, options);
    const whole = {
      ...location,
      ...(options.location !== undefined &&
        (await locationFromRoot(open, options.location, location.side))),
    };
    if (!options.seen) await checkDiskLines(open, whole);
    return (await locator(open, [whole]))(whole);
  });
}

/** The note or reply whose id starts with `prefix`, to answer or to edit, with the note's place today. */
export async function readComment(
  prefix: string,
  options: ReadOptions = {},
): Promise<FoundComment & { anchor: AnchorView | null }> {
  checkArgument("prefix", z.string(), prefix);
  options = checkOptions(READ_OPTIONS, options);
  return inReviewOf([prefix], options, (chosen) =>
    readReview(chosen, async (open) => {
      const found = findComment(requireReview(open), prefix);
      const [view] = await placeNotes(open, [found.note]);
      return { ...found, anchor: view?.anchor ?? null };
    }),
  );
}
