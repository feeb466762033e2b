import * as z from "zod/mini";
import { samePlace } from "../core/anchor/anchor.ts";
import { ReviewError } from "../core/error.ts";
import { findNote } from "../core/review/find-note.ts";
import { lenient, LocationInput } from "../core/review/note-input.ts";
import { mayMove } from "../core/review/permissions.ts";
import { placePreview, type NotesWritten } from "../core/review/view.ts";
import { shortId } from "../core/text/wording.ts";
import { requireReview } from "../engine/open/open.ts";
import { locator } from "../engine/place/create-anchor.ts";
import { checkDiskLines } from "../engine/place/disk-lines.ts";
import { placeNotes } from "../engine/place/place.ts";
import { locationFromRoot } from "../engine/typed-path.ts";
import { checkSeen } from "../engine/write/guards.ts";
import { type ThreadWriteOptions, writeThreads } from "../engine/write/thread-guard.ts";
import { validate } from "../formats/text/validate.ts";
import { ADD_OPTIONS, type AddOptions } from "./add.ts";
import { checkArgument, checkOptions, THREAD_OPTIONS } from "./arguments.ts";

/** Places a note by hand. It follows its code from there, and keeps its original anchor. */
export async function moveNote(
  note: string,
  to: LocationInput,
  options: Omit<AddOptions, "commit"> & ThreadWriteOptions = {},
): Promise<NotesWritten> {
  checkArgument("note", z.string(), note);
  checkArgument("to", z.object({}), to);
  options = checkOptions({ ...ADD_OPTIONS, ...THREAD_OPTIONS }, options);
  return writeThreads([note], options, { onUnsaved: true }, async (transaction) => {
    const { open } = transaction;
    const found = findNote(requireReview(open), note);
    const typed =
      options.location === undefined ? {} : await locationFromRoot(open, options.location, to.side);
    const location = validate(
      lenient(LocationInput),
      { ...to, ...typed, side: to.side ?? found.followed?.anchor.side },
      "the location",
    );
    await checkSeen(open.code, location, options.seen);
    if (!options.seen) await checkDiskLines(open, location);
    const anchor = (await locator(open, [location]))(location);
    if (!found.origin) {
      throw new ReviewError(
        "invalid_input",
        `note ${shortId(found.id)} is on the whole review, so it has no place to move from`,
        {
          hint: "add a new note at that location",
        },
      );
    }
    if (!anchor)
      throw new ReviewError("invalid_input", "a note cannot be moved to nowhere", {
        hint: "give a path",
      });
    const [view] = await placeNotes(open, [found]);
    const current = view?.anchor?.current ?? null;
    const changed = !samePlace(current, anchor);
    if (changed && !mayMove(transaction.permissions, found, current !== null)) {
      throw new ReviewError(
        "invalid_input",
        "an agent can move a person's note only if it is unplaced",
        {
          hint: "reply to it instead",
        },
      );
    }
    if (changed) transaction.append({ type: "move", note: found.id, anchor });
    return { notes: [{ id: found.id, changed }], places: [placePreview(anchor)] };
  });
}
