// Every open suggestion that can be applied now, and why each of the others cannot.
import { wholeText } from "../../core/changeset/content.ts";
import { groupBy } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";
import { combineSuggestions, describeClash } from "../../core/review/combine-suggestions.ts";
import type { Note, Review } from "../../core/review/review.ts";
import { suggestingComment } from "../../core/review/suggestion.ts";
import { loadReview } from "../catalog/load.ts";
import type { OpenReview } from "../open/open-review.ts";
import { placeNotes } from "../place/place.ts";
import { readStack } from "../series/stack.ts";
import { type PlacedSuggestion, placeSuggestion, suggestedText } from "./apply.ts";
import { type PlannedRewrite, planRewrites } from "./rewrite.ts";

export interface Plan {
  suggestions: PlacedSuggestion[];
  rewrites: PlannedRewrite[];
  skipped: { id: string; reason: string }[];
}

/** A note that awaits a person's word on a proposal is dealt with already, and is passed over. */
export function openSuggestions(review: Review | null): Note[] {
  return (review?.notes ?? []).filter(
    (note) => note.status === "open" && note.proposed === null && suggestingComment(note),
  );
}

/** The reviews lower in the stack that have open suggestions, with how many. */
export async function suggestionsBelow(open: OpenReview) {
  const { below } = await readStack(open);
  const counted = below
    .filter(({ state, notes }) => state === "open" && notes.open > 0)
    .map(async ({ id }) => {
      const { review } = await loadReview(open.repo, id);
      return { review: id, suggestions: openSuggestions(review).length };
    });
  return (await Promise.all(counted)).filter(({ suggestions }) => suggestions > 0);
}

export async function planAll(open: OpenReview): Promise<Plan> {
  const notes = openSuggestions(open.review);
  const views = await placeNotes(open, notes);
  const skipped = new Map<string, string>();
  const skip = (id: string, error: unknown) => {
    if (!(error instanceof ReviewError) || error.code === "git_failed") throw error;
    skipped.set(id, error.message);
  };
  const fitting: PlacedSuggestion[] = [];
  for (const [at, note] of notes.entries()) {
    const [view, comment = note] = [views[at], suggestingComment(note)];
    try {
      const text = suggestedText({ note, reply: comment === note ? undefined : comment });
      if (view) fitting.push(placeSuggestion(view, comment, text));
    } catch (error) {
      skip(note.id, error);
    }
  }

  const byPath = groupBy(fitting, ({ path }) => path);
  const contents = await open.code.new?.read(byPath.keys());
  for (const [path, inFile] of byPath)
    for (const clash of combineSuggestions(path, wholeText(contents?.get(path)) ?? [], inFile)
      .clashes)
      skipped.set(clash.id, describeClash(path, clash));

  const left = () => fitting.filter(({ id }) => !skipped.has(id));
  const rewrites = await planRewrites(open, left()).catch(async () => {
    // Some file on disk cannot take its suggestion. That is rare, so only now is each tried alone.
    for (const it of left()) await planRewrites(open, [it]).catch((error) => skip(it.id, error));
    return planRewrites(open, left());
  });
  return {
    suggestions: left(),
    rewrites,
    skipped: [...skipped].map(([id, reason]) => ({ id, reason })),
  };
}
