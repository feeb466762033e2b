import * as z from "zod/mini";
import { ObjectId } from "../core/changeset/changeset.ts";
import { unique } from "../core/collections.ts";
import { ReviewError } from "../core/error.ts";
import { reviewId } from "../core/review/ids.ts";
import { ReviewRevision, SCHEMA } from "../core/review/view.ts";
import { plural, shortId } from "../core/text/wording.ts";
import { loadReview } from "../engine/catalog/load.ts";
import { lacking } from "../engine/code/code.ts";
import { stampFor } from "../engine/identity.ts";
import { type AppraiseReview, importAppraiseReview } from "../engine/import/appraise-review.ts";
import { appraiseSourceOf, readTips } from "../engine/import/appraise-source.ts";
import { ImportCounts, importerFor, noCounts } from "../engine/import/counts.ts";
import type { OpenReview } from "../engine/open/open-review.ts";
import type { WriteOptions } from "../engine/options.ts";
import { Transaction } from "../engine/write/transaction.ts";
import { type ImportedEvents, writeMany } from "../engine/write/write-many.ts";
import { readDiscussion } from "../formats/appraise/discussion.ts";
import { readComments, readRequests, secondsOf } from "../formats/appraise/notes.ts";
import { CommitGraph } from "../io/git/commit-graph.ts";
import { readNotes } from "../io/git/notes.ts";
import type { Repository } from "../io/git/repository.ts";
import { Callback, checkOptions, READER_OPTIONS } from "./arguments.ts";

const FOLDER = "refs/notes/devtools/";

export interface AppraiseOptions extends Omit<
  WriteOptions,
  "review" | "view" | "revision" | "fingerprint" | "sign"
> {
  onProgress?: ((done: number, total: number) => void) | undefined;
}

export const AppraiseImported = z.object({
  schema: z.literal(SCHEMA),
  format: z.literal("appraise"),
  reviews: z.array(z.extend(ReviewRevision, { commit: ObjectId, changed: z.boolean() })),
  ...ImportCounts.shape,
  /** Those that are new. */
  replies: z.int(),
  verdicts: z.int(),
});
export type AppraiseImported = z.infer<typeof AppraiseImported>;

/** Brings in every review of git-appraise's, all or none. Its notes are left as they are. */
export async function importAppraise(options: AppraiseOptions = {}): Promise<AppraiseImported> {
  options = checkOptions({ ...READER_OPTIONS, onProgress: Callback }, options);
  return writeMany(options, async (repo) => {
    const { reviews, graph } = await readAppraise(repo, options);
    const stamp = await stampFor(repo, options);
    const result: AppraiseImported = {
      schema: SCHEMA,
      format: "appraise",
      reviews: [],
      ...noCounts(),
      replies: 0,
      verdicts: 0,
    };
    const additions: ImportedEvents[] = [];
    for (const theirs of reviews) {
      const open = await openWithoutCode(repo, theirs);
      const transaction = new Transaction(open, stamp, null);
      const importer = importerFor(transaction, "appraise", options);
      const { counts, blobs } = await importAppraiseReview(transaction, importer, theirs, graph);
      const { entries } = transaction;
      const { id, stored, source } = open;
      additions.push({ stored, source, entries, blobs });
      for (const name of z.keyof(ImportCounts).options) result[name] += counts[name];
      result.replies += entries.filter(({ event }) => event?.type === "reply").length;
      result.verdicts += entries.filter(({ event }) => event?.type === "verdict").length;
      result.reviews.push({
        id,
        revision: stored.entries.length + entries.length,
        commit: theirs.commit,
        changed: entries.length > 0,
      });
      options.onProgress?.(additions.length, reviews.length);
    }
    return { result, author: stamp.author, additions };
  });
}

/**
 * Opens a review without reading its code. No version is recorded, so hundreds of changes need not be
 * compared.
 */
async function openWithoutCode(
  repo: Repository,
  { commit, source }: AppraiseReview,
): Promise<OpenReview> {
  const id = reviewId({ label: `appraise ${shortId(commit)}`, name: `appraise ${commit}` }, 1);
  const { stored, review } = await loadReview(repo, id);
  const code = {
    ...lacking(new ReviewError("code_unavailable", "the code was not read"), undefined),
    missing: null,
  };
  // A review that has gone on here, with versions of its own, keeps its subject.
  const kept = review && review.versions.length > 0 ? review.source : source;
  return { repo, id, stored, review, source: kept, branch: null, code };
}

async function readAppraise(repo: Repository, { onWarning }: AppraiseOptions) {
  const [notes, tipsOf] = await Promise.all([readNotes(repo, FOLDER), readTips(repo)]);
  const [requested, discussed] = [notes.get("reviews"), notes.get("discuss")];
  if (!requested && !discussed) {
    const remote = repo.config.remotes[0] ?? "origin";
    throw new ReviewError("invalid_input", `there are no git-appraise reviews under ${FOLDER}`, {
      hint: `a clone starts without them: run \`git fetch ${remote} '${FOLDER}*:${FOLDER}*' 'refs/devtools/*:refs/devtools/*'\``,
    });
  }
  let skipped = 0;
  const commits = unique([...(requested?.keys() ?? []), ...(discussed?.keys() ?? [])]).sort();
  const read = commits.flatMap((commit) => {
    const [requests, comments] = [
      readRequests(requested?.get(commit) ?? ""),
      readComments(discussed?.get(commit) ?? ""),
    ];
    skipped += requests.skipped + comments.skipped;
    // The newest request wins whole, and on a tie the later line.
    const request = requests.items.toSorted((a, b) => secondsOf(a) - secondsOf(b)).at(-1);
    const commented = comments.items.flatMap(({ location }) => location?.commit ?? []);
    const isReview = ObjectId.safeParse(commit).success && (request || comments.items.length > 0);
    return isReview ? { commit, request, commented, ...readDiscussion(comments.items) } : [];
  });
  const graph = await CommitGraph.read(
    repo,
    read.flatMap(({ commit, request, commented }) => [
      ...[commit, request?.alias, request?.basecommit].flatMap((it) => it ?? []),
      ...[request?.reviewref, request?.targetref].flatMap(tipsOf),
      ...commented,
    ]),
  );
  const reviews = read.map((it): AppraiseReview => ({
    ...it,
    ...appraiseSourceOf(tipsOf, graph, it.commit, it.request, it.commented),
  }));

  const reported = unique(
    ["ci", "analyses"].flatMap((name) => [...(notes.get(name)?.keys() ?? [])]),
  ).length;
  const absent = reviews.filter(({ head }) => !graph.has(head)).length;
  if (skipped > 0)
    onWarning?.(`skipped ${plural(skipped, "line")} that git-appraise cannot read either`);
  if (reported > 0)
    onWarning?.(`left out the build and analysis reports on ${plural(reported, "commit")}`);
  if (absent > 0)
    onWarning?.(
      `this clone lacks the code of ${plural(absent, "review")}; their comments were imported without it`,
    );
  return { reviews, graph };
}
