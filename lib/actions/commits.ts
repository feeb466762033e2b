import * as z from "zod/mini";
import { ObjectId } from "../core/changeset/changeset.ts";
import { countLines } from "../core/changeset/diff-lines.ts";
import { ReviewView, SCHEMA } from "../core/review/view.ts";
import { ViewedState } from "../core/review/viewed.ts";
import { CommitChange, type CommitMark, CommitView } from "../core/series/commit.ts";
import { changeOf } from "../core/series/pair-commits.ts";
import { findReader } from "../engine/identity.ts";
import { readReview } from "../engine/open/open.ts";
import { reviewView } from "../engine/open/view.ts";
import type { ReaderOptions } from "../engine/options.ts";
import { placeNotes } from "../engine/place/place.ts";
import type { Since } from "../engine/rounds/earlier.ts";
import { type EarlierSeries, earlierSeries } from "../engine/series/since.ts";
import { commitState, progressOf } from "../engine/series/viewed-commits.ts";
import { checkOptions, READER_OPTIONS, SinceOption } from "./arguments.ts";

export interface CommitsOptions extends ReaderOptions {
  /** Says what has become of each commit since that version, or since the reader viewed it. */
  since?: Since | undefined;
}

const PresentCommit = z.extend(CommitView, {
  files: z.int(),
  added: z.int(),
  removed: z.int(),
  openNotes: z.int(),
  viewed: ViewedState,
  /** With `since`: what has become of it, and unless it is new, its id then. */
  change: z.optional(z.enum(CommitChange.options.filter((it) => it !== "dropped"))),
  was: z.optional(ObjectId),
});

const DroppedCommit = z.object({
  number: z.null(),
  id: ObjectId,
  subject: z.string(),
  change: z.literal("dropped"),
});

export const ListedCommit = z.union([PresentCommit, DroppedCommit]);
export type ListedCommit = z.infer<typeof ListedCommit>;

export const CommitList = z.object({
  schema: z.literal(SCHEMA),
  review: z.nullable(ReviewView),
  since: z.nullable(SinceOption),
  /** The oldest first. Dropped ones come last, so that the others keep their positions. */
  commits: z.array(ListedCommit),
});
export type CommitList = z.infer<typeof CommitList>;

/** The review's commits, each with its open notes and the reader's mark. */
export async function listCommits(options: CommitsOptions = {}): Promise<CommitList> {
  options = checkOptions({ ...READER_OPTIONS, since: SinceOption }, options);
  const { since = null } = options;
  return readReview(options, async (open) => {
    const { repo, review, code } = open;
    if (code.missing) throw code.missing;
    const reader = await findReader(repo, options);
    const onCommits = review?.notes.filter(({ commit, status }) => commit && status === "open");
    const [{ progress }, notes, earlier] = await Promise.all([
      progressOf(open, reader),
      placeNotes(open, onCommits),
      since === null ? null : earlierSeries(open, since, reader),
    ]);
    const present = progress.map((it) => {
      const { view, files, mark } = it.commit;
      const { added, removed } = countLines(files);
      return {
        ...view,
        files: files.length,
        added,
        removed,
        openNotes: notes.filter(({ commit }) => commit?.id === view.id).length,
        viewed: commitState(it),
        ...(earlier && compared(mark, earlier)),
      };
    });
    const commits = [...present, ...(earlier ? droppedFrom(earlier) : [])];
    return { schema: SCHEMA, review: review && reviewView(open, review), since, commits };
  });
}

function compared(mark: CommitMark, { predecessors }: EarlierSeries) {
  const before = predecessors.get(mark.id);
  return { change: changeOf(before, mark), ...(before && { was: before.id }) };
}

function droppedFrom({ marks, predecessors }: EarlierSeries): ListedCommit[] {
  const kept = new Set(predecessors.values());
  return marks
    .filter((mark) => !kept.has(mark))
    .map(({ id, subject }) => ({ number: null, id, subject, change: "dropped" }));
}
