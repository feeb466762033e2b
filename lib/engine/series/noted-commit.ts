// Which commit a new note is about, and what it records of it.
import type { Anchor } from "../../core/anchor/anchor.ts";
import { ReviewError } from "../../core/error.ts";
import { MESSAGE_PATH, type NotedCommit } from "../../core/series/commit.ts";
import { notedLines, sampled } from "../../core/series/mark-commit.ts";
import { pairCommits, setApart } from "../../core/series/pair-commits.ts";
import type { Sentence } from "../../core/text/phrase.ts";
import { resolveCommit } from "../../io/git/history.ts";
import { readCommit, type SeriesCommit } from "../../io/git/series.ts";
import { workTreeSnapshot } from "../../io/git/work-tree.ts";
import { isRebaseWarning } from "../code/capture.ts";
import { laidOver } from "../open/bookmark.ts";
import { type Intent, openReview } from "../open/open.ts";
import type { OpenReview } from "../open/open-review.ts";
import type { Workspace } from "../open/workspace.ts";
import { type CommitChoice, onCommit } from "./on-commit.ts";
import { codeOfCommit, isMessage, seriesOf, withDiffs } from "./series.ts";

/**
 * Opens the review for a new note. `target` has the code that its lines count in: the chosen commit's, that
 * of the commit on which a rebase has stopped or HEAD is detached, or else the whole change.
 */
export async function openForNote(
  workspace: Workspace,
  intent: Intent,
  { commit, seen }: { commit?: CommitChoice | undefined; seen?: unknown },
): Promise<{ open: OpenReview; target: OpenReview }> {
  const warnings: Sentence[] = [];
  const warn = (warning: Sentence) => void warnings.push(warning);
  let target: OpenReview | undefined;
  try {
    const open = await openReview({ ...workspace, warn }, intent);
    target =
      commit !== undefined || seen ? await onCommit(open, commit) : await onHead(workspace, open);
    return { open, target };
  } finally {
    for (const it of warnings) if (!target?.inCommit || !isRebaseWarning(it)) workspace.warn(it);
  }
}

async function onHead(workspace: Workspace, open: OpenReview): Promise<OpenReview> {
  const { repo, head, options } = workspace;
  if (head.kind === "branch" || options.view || open.source.kind !== "branch") return open;
  if (repo.workTree === null) return open;
  const { commits } = await seriesOf(open);
  const commit =
    head.kind === "detached"
      ? commits
          .slice(0, -1)
          .find(({ view }) => view.id === head.commit && view.id === open.code.head)
      : await stoppedAt(open);
  if (!commit) return open;
  const { id } = commit.view;
  // A copy, as the commit's message is added to it.
  const files = await (head.kind === "detached"
    ? laidOver(repo, await workspace.checkout(), id)
    : workTreeSnapshot(repo, id));
  const code = await codeOfCommit(repo, commit, files);
  return { ...open, code, inCommit: { commit, whole: open.code } };
}

/** The commit at which a rebase has stopped, if it is one of the review's or a rewrite of one, lower in a stack too. */
async function stoppedAt(open: OpenReview): Promise<SeriesCommit | undefined> {
  const { repo } = open;
  const id = await resolveCommit(repo, "HEAD");
  const commit = id === null ? undefined : await readCommit(repo, id);
  if (!commit) return undefined;
  const [series, [head]] = await Promise.all([
    seriesOf(open).then((it) => it.diffed()),
    withDiffs(repo, [commit]),
  ]);
  if (!head) return undefined;
  const marks = series.map(({ mark }) => mark);
  const pairs = pairCommits(marks, [head.mark]);
  const before = series.find(({ mark }) => pairs.has(mark));
  return before && { ...commit, view: { ...commit.view, number: before.view.number } };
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
