import * as z from "zod/mini";
import { AnchorState, type Place } from "../core/anchor/anchor.ts";
import { unique } from "../core/collections.ts";
import { ReviewError } from "../core/error.ts";
import { isWithin } from "../core/path.ts";
import { type NoteFilter, passes } from "../core/review/filter.ts";
import { findNote } from "../core/review/find-note.ts";
import type { Review } from "../core/review/review.ts";
import { type AnchorView, type NoteView, SCHEMA, type Shown } from "../core/review/view.ts";
import { MESSAGE_PATH } from "../core/series/commit.ts";
import { action, option, phrase } from "../core/text/phrase.ts";
import { howToGetReviews } from "../engine/catalog/load.ts";
import { notesWithProofs } from "../engine/gate/proofs.ts";
import { inReviewOf } from "../engine/memory/by-note.ts";
import { readReview, requireReview } from "../engine/open/open.ts";
import type { OpenReview } from "../engine/open/open-review.ts";
import { reviewView, warnOfMissingCode } from "../engine/open/view.ts";
import type { CommitOptions, ReadOptions } from "../engine/options.ts";
import { placeNotes } from "../engine/place/place.ts";
import { onCommit } from "../engine/series/on-commit.ts";
import { readStack, reviewsUnder, warnOfFaults } from "../engine/series/stack.ts";
import { locationFromRoot } from "../engine/typed-path.ts";
import type { TypedLocation } from "../formats/text/location.ts";
import { Snapshot } from "../io/git/snapshot.ts";
import {
  checkOptions,
  CommitOption,
  FILTER_OPTIONS,
  Flag,
  READ_OPTIONS,
  Texts,
} from "./arguments.ts";

export interface ShowOptions extends ReadOptions, NoteFilter, CommitOptions {
  /** Starts of notes' ids, and locations relative to `cwd`. Defaults to every note. */
  only?: readonly string[] | undefined;
  state?: readonly AnchorState[] | undefined;
  /** Adds the threads of every review in its stack. */
  stack?: boolean | undefined;
}

/** The review's threads, each with its code where that is now. */
export async function showReview(options: ShowOptions = {}): Promise<Shown> {
  options = checkOptions(
    {
      ...READ_OPTIONS,
      ...FILTER_OPTIONS,
      commit: CommitOption,
      stack: Flag,
      only: Texts,
      state: z.array(AnchorState),
    },
    options,
  );
  if (options.stack) return showStack({ ...options, stack: false });
  return inReviewOf(options.only ?? [], options, showChosen);
}

function showChosen(options: ShowOptions): Promise<Shown> {
  const { only = [], state } = options;
  return readReview(options, async (whole) => {
    const open = await onCommit(whole, options.commit);
    const { review, inCommit } = open;
    if (!review && !only.some(looksLikeId))
      return { schema: SCHEMA, review: null, notes: [], ...howToGetReviews(open.repo) };
    const existing = requireReview(open);
    warnOfMissingCode(open, options);
    const wanted = existing.notes.filter((note) => passes(note, options));
    const placed = await notesWithProofs(open, await placeNotes(open, wanted));
    const tests = await Promise.all(only.map((text) => selector(open, existing, text)));
    const notes = placed.filter(
      (note) =>
        (tests.length === 0 || tests.some((test) => test(note))) &&
        (!state || (note.anchor && state.includes(note.anchor.state))),
    );
    return {
      schema: SCHEMA,
      review: reviewView(open, existing),
      notes,
      ...(inCommit && { commit: inCommit.commit.view }),
    };
  });
}

async function showStack(options: ShowOptions): Promise<Shown> {
  if (options.only?.length || options.commit !== undefined) {
    throw new ReviewError("usage", phrase`${option("stack")} takes no notes, paths or commit`, {
      hint: phrase`name one review with ${option("review")}`,
    });
  }
  const shown = await showReview(options);
  const members = await readReview({ ...options, onWarning: undefined }, async (open) => {
    const stack = await readStack(open);
    warnOfFaults(stack.faults, options);
    const ids = [...(await reviewsUnder(open, stack)), ...stack.members].map(({ id }) => id);
    return unique(open.review ? [...ids, open.id] : ids);
  });
  const stack: Shown[] = [];
  for (const id of members)
    stack.push(id === shown.review?.id ? shown : await showReview({ ...options, review: id }));
  const all = stack.length > 0 ? stack : [shown];
  return { ...shown, stack: all.map(({ review, notes }) => ({ review, notes })) };
}

function looksLikeId(text: string): boolean {
  return /^[0-9a-f]+$/i.test(text);
}

/**
 * The test for one operand of `show`. A name such as `db` could be a folder or the start of an id; a path
 * that exists wins.
 */
async function selector(
  open: OpenReview,
  review: Review,
  text: string,
): Promise<(note: NoteView) => boolean> {
  const location = await locationFromRoot(open, text);
  const isPath =
    (await pathExists(open, location.path)) ||
    review.notes.some(({ origin }) => origin && isWithin(origin.path, location.path));
  if (isPath) {
    const names = [location, ...(await formerNames(open, review, location))];
    const placesOf = ({ current, origin }: AnchorView) =>
      current && location.start ? [current] : [current, origin];
    return ({ anchor }) =>
      anchor !== null &&
      placesOf(anchor).some((place) => names.some((name) => touches(place, name)));
  }
  if (looksLikeId(text)) {
    const { id } = findNote(review, text);
    return (note) => note.id === id;
  }
  throw new ReviewError(
    /[./]/.test(text) ? "location_not_found" : "note_not_found",
    `there is no note or file '${text}'`,
    {
      hint: phrase`${action("show")} lists every note`,
    },
  );
}

/** The location under a renamed file's old name, so that notes on its old side are found by the new one. */
async function formerNames(
  { code }: OpenReview,
  { notes }: Review,
  location: TypedLocation,
): Promise<TypedLocation[]> {
  if (code.missing || !notes.some(({ origin }) => origin?.side === "old")) return [];
  const files = await code.files({ paths: [location.path] });
  return files.flatMap(({ oldPath }) => (oldPath === null ? [] : { ...location, path: oldPath }));
}

async function pathExists({ code, inCommit }: OpenReview, path: string): Promise<boolean> {
  if (inCommit && path === MESSAGE_PATH) return true;
  if (path === "" || code.changedPaths.some((changed) => isWithin(changed, path))) return true;
  return code.new instanceof Snapshot && (await code.new.entry(path)) !== null;
}

function touches(place: Place | null, { path, start, end }: TypedLocation): boolean {
  if (!place || !isWithin(place.path, path)) return false;
  return (
    start === undefined ||
    ((place.start ?? Infinity) <= (end ?? start) && (place.end ?? 0) >= start)
  );
}
