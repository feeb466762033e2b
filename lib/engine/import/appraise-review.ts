import type { Anchor } from "../../core/anchor/anchor.ts";
import { createAnchor, detachedAnchor } from "../../core/anchor/create-anchor.ts";
import { compareText } from "../../core/collections.ts";
import { addThread, type Importer, stamp, withFields } from "../../core/import/add-thread.ts";
import { asLastKnown } from "../../core/import/history.ts";
import { updateThread } from "../../core/import/update-thread.ts";
import { eventsOf } from "../../core/review/fold.ts";
import { keyedId } from "../../core/review/ids.ts";
import { checkTextSize } from "../../core/review/note-input.ts";
import type { AppraiseThread, AppraiseVerdict } from "../../formats/appraise/discussion.ts";
import { type Request, timeOf } from "../../formats/appraise/notes.ts";
import { readAuthor } from "../../formats/foreign-values.ts";
import type { CommitGraph } from "../../io/git/commit-graph.ts";
import type { Repository } from "../../io/git/repository.ts";
import { Snapshot } from "../../io/git/snapshot.ts";
import type { Transaction } from "../write/transaction.ts";
import type { AppraiseSource } from "./appraise-source.ts";
import { type ImportCounts, noCounts, record } from "./counts.ts";
import { notesById } from "./threads.ts";

export interface AppraiseReview extends AppraiseSource {
  /** Its first commit, which git-appraise knows it by. */
  commit: string;
  request: Request | undefined;
  threads: AppraiseThread[];
  verdicts: AppraiseVerdict[];
}

/** Adds what the review does not have yet. Gives the counts, and the noted files to share with it. */
export async function importAppraiseReview(
  transaction: Transaction,
  importer: Importer,
  theirs: AppraiseReview,
  graph: CommitGraph,
): Promise<{ counts: ImportCounts; blobs: string[] }> {
  const { repo, id, stored, review } = transaction.open;
  const { format } = importer;
  const known = asLastKnown(stored, [format]);
  const heading = headingOf(importer, theirs);
  transaction.heading = heading;
  const { title = "", summary = "" } = heading;
  if (!review) transaction.begin();
  else if (title !== (known?.title ?? "") || summary !== (known?.summary ?? ""))
    transaction.append({ type: "describe", ...heading, title, summary });

  const [notes, knownNotes] = [notesById(review), notesById(known)];
  const [counts, blobs] = [noCounts(), new Set<string>()];
  for (const thread of theirs.threads) {
    for (const { body } of [thread, ...thread.replies].flatMap((it) => it.wordings ?? []))
      checkTextSize(body, thread.item);
    const key = `${format}:${thread.id}`;
    const note = notes.get(keyedId(id, key));
    if (note) {
      record(
        transaction,
        counts,
        updateThread(importer, thread, note, knownNotes.get(note.id) ?? note),
      );
      continue;
    }
    const { anchor, isText } = await anchorOf(repo, thread, thread.commit ?? theirs.commit, graph);
    if (isText && anchor?.blob) blobs.add(anchor.blob);
    record(transaction, counts, addThread(importer, thread, key, anchor));
  }

  const given = new Set(
    eventsOf(review?.events ?? [], "verdict").map(({ foreign }) => foreign?.id),
  );
  for (const { id: comment, verdict, commit, cleared, ...speaker } of theirs.verdicts) {
    const foreign = { format, id: cleared ? `${comment} cleared` : comment };
    // A verdict stands while its commit is the head. One that a reply has cleared names none.
    const head = cleared ? null : commit === null ? theirs.head : graph.has(commit) ? commit : null;
    if (!given.has(foreign.id))
      transaction.append({
        type: "verdict",
        verdict,
        changeId: null,
        head,
        foreign,
        ...stamp(importer, speaker),
      });
  }
  // A new note opens a review again, so the close is repeated after one.
  const wasClosed = eventsOf(review?.events ?? [], "close").length > 0;
  if (theirs.ending && (!wasClosed || (counts.added > 0 && review?.state === "closed")))
    transaction.append({
      type: "close",
      body: `${theirs.ending} in git-appraise`,
      ...stamp(importer, { at: lastTime(theirs) }),
    });
  return { counts, blobs: [...blobs].filter((oid) => !stored.blobs.has(oid)) };
}

/** The time of the review's latest comment, as git-appraise does not record when a review ended. */
function lastTime({ request, threads, verdicts }: AppraiseReview): string | undefined {
  const said = [...verdicts, ...threads.flatMap((thread) => [thread, ...thread.replies])];
  return [request && timeOf(request), ...said.map(({ at }) => at)]
    .flatMap((at) => at ?? [])
    .sort(compareText)
    .at(-1);
}

function headingOf(importer: Importer, { commit, request }: AppraiseReview) {
  const { description, reviewref: reviewRef, targetref: targetRef, reviewers } = request ?? {};
  const [title, ...rest] = (description ?? "").trim().split(/\r?\n/);
  checkTextSize(description ?? "", `the description of review ${commit}`);
  const fields = {
    ...(reviewRef && { reviewRef }),
    ...(targetRef && { targetRef }),
    ...(reviewers && { reviewers }),
  };
  return {
    title: title || undefined,
    summary: rest.join("\n").trim() || undefined,
    foreign: withFields({ format: importer.format, id: commit }, fields),
    ...stamp(importer, { author: readAuthor(request?.requester), at: request && timeOf(request) }),
  };
}

/**
 * A comment's anchor. Its lines count in the whole file at the comment's own commit, from where the note
 * is followed.
 */
async function anchorOf(
  repo: Repository,
  { place }: AppraiseThread,
  commit: string,
  graph: CommitGraph,
): Promise<{ anchor: Anchor | null; isText: boolean }> {
  if (!place) return { anchor: null, isText: false };
  const content = graph.has(commit)
    ? (await new Snapshot(repo, commit).read([place.path])).get(place.path)
    : undefined;
  const anchor = content && createAnchor(place, content, { commit, hunkFingerprint: null });
  return { anchor: anchor ?? detachedAnchor(place), isText: content?.kind === "text" };
}
