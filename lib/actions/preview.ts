import type { Anchor } from "../core/anchor/anchor.ts";
import { findComment, type FoundComment } from "../core/review/find-note.ts";
import type { LocationInput } from "../core/review/note-input.ts";
import { readReview, requireReview } from "../engine/open/open.ts";
import type { ReadOptions } from "../engine/options.ts";
import { locator } from "../engine/place/create-anchor.ts";
import { locationFromRoot } from "../engine/typed-path.ts";
import type { AddOptions } from "./add.ts";

/** The anchor that a note would get, so that a wrong location is refused before anyone types. */
export function previewAnchor(
  location: LocationInput,
  options: AddOptions = {},
): Promise<Anchor | null> {
  return readReview(options, async (open) => {
    const whole = {
      ...location,
      ...(options.location !== undefined && locationFromRoot(open.repo, options.location)),
    };
    return (await locator(open, [whole]))(whole);
  });
}

/** The note or reply whose id starts with `prefix`, to answer or to edit. */
export function readComment(prefix: string, options: ReadOptions = {}): Promise<FoundComment> {
  return readReview(options, (open) => Promise.resolve(findComment(requireReview(open), prefix)));
}
