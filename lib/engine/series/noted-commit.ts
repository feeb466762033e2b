// Which commit a new note is about, and what it records of it.
import type { Anchor } from "../../core/anchor/anchor.ts";
import { ReviewError } from "../../core/error.ts";
import { MESSAGE_PATH, type NotedCommit } from "../../core/series/commit.ts";
import { notedLines, sampled } from "../../core/series/mark-commit.ts";
import { setApart } from "../../core/series/pair-commits.ts";
import type { Sentence } from "../../core/text/phrase.ts";
import type { SeriesCommit } from "../../io/git/series.ts";
import type { Snapshot } from "../../io/git/snapshot.ts";
import { workTreeSnapshot } from "../../io/git/work-tree.ts";
import { isRebaseWarning } from "../code/capture.ts";
import { laidOver } from "../open/bookmark.ts";
import { type Intent, openReview } from "../open/open.ts";
import type { OpenReview } from "../open/open-review.ts";
import type { Workspace } from "../open/workspace.ts";
import { type CommitChoice, onCommit } from "./on-commit.ts";
import { codeOfCommit, isMessage, seriesOf, withDiffs } from "./series.ts";

interface ForNote {
  open: OpenReview;
  /** The code that the note's lines count in. */
  target: OpenReview;
}

/**
 * Opens the review for a new note, on the chosen commit, on the one at which a rebase has stopped or HEAD is
 * detached, or else on the whole change. In a stack's rebase, it is the review which has that commit.
 */
export async function openForNote(
  workspace: Workspace,
  intent: Intent,
  { commit, seen }: { commit?: CommitChoice | undefined; seen?: unknown },
): Promise<ForNote> {
  const warnings: Sentence[] = [];
  const warn = (warning: Sentence) => void warnings.push(warning);
  let target: OpenReview | undefined;
  try {
    const quiet = { ...workspace, warn };
    const open = await openReview(quiet, intent);
    const opened =
      commit !== undefined || seen
        ? { open, target: await onCommit(open, commit) }
        : await onHead(quiet, open, intent);
    target = opened.target;
    return opened;
  } finally {
    for (const it of warnings) if (!target?.inCommit || !isRebaseWarning(it)) workspace.warn(it);
  }
}

async function onHead(workspace: Workspace, open: OpenReview, intent: Intent): Promise<ForNote> {
  const { repo, head, options } = workspace;
  const whole = { open, target: open };
  if (head.kind === "branch" || options.view || open.source.kind !== "branch") return whole;
  if (repo.workTree === null) return whole;
  if (head.kind === "rebasing") {
    const stop = await (await import("./stopped-rebase.ts")).findStop(workspace, open, intent);
    if (!stop) return whole;
    const files = await workTreeSnapshot(repo, stop.head);
    return onFiles(stop.open, stop.commit, files);
  }
  const commit = (await seriesOf(open)).commits
    .slice(0, -1)
    .find(({ view }) => view.id === head.commit && view.id === open.code.head);
  return commit ? onFiles(open, commit, await workspace.checkout()) : whole;
}

/** The review on one of its commits, whose files are those on disk. */
async function onFiles(open: OpenReview, commit: SeriesCommit, files: Snapshot): Promise<ForNote> {
  const { repo } = open;
  // A copy, as the commit's message is added to it.
  const code = await codeOfCommit(repo, commit, await laidOver(repo, files, commit.view.id));
  return { open, target: { ...open, code, inCommit: { commit, whole: open.code } } };
}

/** Gives the fields by which a note on the commit records it and its place. */
export async function commitRecorder(target: OpenReview) {
  const { repo, code, inCommit } = target;
  if (!inCommit) return undefined;
  const { id, number } = inCommit.commit.view;
  const series = await (await seriesOf(target)).diffed();
  const found = series.find(({ view }) => view.id === id);
  const [commit] = found ? [found] : await withDiffs(repo, [inCommit.commit]);
  if (!commit) return undefined;
  const others = series.filter(({ view }) => view.number !== number).map((it) => it.mark);
  const mark = sampled(setApart(commit.mark, others));
  const hasMessage = await isMessage(code, MESSAGE_PATH);
  return (anchor?: Anchor, suggestion?: string): { anchor?: Anchor; commit: NotedCommit } => {
    if (!anchor) return { commit: mark };
    if (!hasMessage || anchor.path !== MESSAGE_PATH)
      return { anchor, commit: { ...mark, noted: notedLines(commit.files, anchor) } };
    if (suggestion !== undefined) {
      throw new ReviewError(
        "invalid_input",
        "a suggestion cannot be applied to a commit's message",
        {
          hint: "put the new wording in the note's text",
        },
      );
    }
    // Without an anchor of its own, a release that knows no commits shows it on the whole review.
    return { commit: { ...mark, anchor } };
  };
}
