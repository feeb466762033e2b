import { ReviewError } from "../../core/error.ts";
import { WHOLE_CHANGE } from "../../core/series/commit.ts";
import { action, option, phrase } from "../../core/text/phrase.ts";
import { shorten } from "../../core/text/shorten.ts";
import { plural, shortId } from "../../core/text/wording.ts";
import { resolveCommit } from "../../io/git/history.ts";
import type { Repository } from "../../io/git/repository.ts";
import type { SeriesCommit } from "../../io/git/series.ts";
import type { OpenReview } from "../open/open-review.ts";
import { codeOfCommit, seriesOf } from "./series.ts";

const MOST_LISTED = 20;

/** A commit's position from 1, a revision, or the start of a change id. */
export type CommitChoice = number | string;

const opened = new WeakMap<OpenReview, Map<SeriesCommit, Promise<OpenReview>>>();

/** The review on one of its commits, with that commit's diff and line numbers. Without a choice, as it is. */
export async function onCommit(
  open: OpenReview,
  choice: CommitChoice | undefined,
): Promise<OpenReview> {
  if (choice === undefined || choice === WHOLE_CHANGE) return open;
  const { repo, code: whole } = open;
  if (whole.missing) throw whole.missing;
  const commit = await chooseCommit(repo, (await seriesOf(open)).commits, `${choice}`);
  const known = opened.get(open) ?? new Map<SeriesCommit, Promise<OpenReview>>();
  const result =
    known.get(commit) ??
    codeOfCommit(repo, commit).then((code) => ({ ...open, code, inCommit: { commit, whole } }));
  opened.set(open, known.set(commit, result));
  return result;
}

async function chooseCommit(repo: Repository, commits: SeriesCommit[], text: string) {
  if (commits.length === 0) {
    throw new ReviewError("invalid_input", "the review has no commits", {
      hint: phrase`leave out ${option("commit")}`,
    });
  }
  const [commit, ...others] = await commitsNamed(repo, commits, text);
  if (commit && others.length === 0) return commit;
  const choices = commit ? [commit, ...others] : commits;
  const listed = choices
    .slice(0, MOST_LISTED)
    .map(({ view }) => `${view.number} (${shortId(view.id)} ${shorten(view.subject, 60)})`);
  const rest = choices.length > MOST_LISTED ? phrase`; ${action("commits")} lists all` : "";
  throw new ReviewError(
    "invalid_input",
    commit
      ? `'${text}' could be ${choices.length} of the review's commits`
      : `'${text}' is none of the review's ${plural(commits.length, "commit")}`,
    { hint: phrase`pick one of ${listed.join(", ")}${rest}` },
  );
}

async function commitsNamed(repo: Repository, commits: SeriesCommit[], text: string) {
  // Git takes no fewer than four digits for an id.
  if (/^\d{0,3}$/.test(text)) return commits.filter(({ view }) => view.number === Number(text));
  const exact = commits.filter(({ view }) => view.id === text);
  if (exact.length > 0) return exact;
  const resolved = await resolveCommit(repo, text);
  const isStartOf = (id: string | null) => id?.startsWith(text) === true;
  return commits.filter(
    ({ view: { id, number }, identity: { header, trailer } }) =>
      id === resolved ||
      `${number}` === text ||
      (resolved === null && text.length >= 4 && isStartOf(id)) ||
      (resolved === null && [header, trailer].some(isStartOf)),
  );
}
