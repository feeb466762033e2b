// Gives a branch that shares a review with other work a review of its own.
import { digest } from "../../core/digest.ts";
import { ReviewError } from "../../core/error.ts";
import { copyEvents } from "../../core/review/copy-events.ts";
import { eventsOf, fold } from "../../core/review/fold.ts";
import { generations } from "../../core/review/ids.ts";
import { eventsIn, hasCommits, splitVersions } from "../../core/review/works.ts";
import { action, option, phrase } from "../../core/text/phrase.ts";
import { decodeEvent, type StoredEntry } from "../../formats/store/stored-review.ts";
import { pastTips } from "../../io/git/reflog.ts";
import { readStoredReview } from "../../io/store/read.ts";
import { catalogOf } from "../../io/store/tips.ts";
import type { Branch } from "../code/branches.ts";
import { baseOfNewReview } from "../code/long-lived.ts";
import { stampFor } from "../identity.ts";
import { isMisnamed, withCode } from "../open/match.ts";
import { branchReviewName, requireReview } from "../open/open.ts";
import type { OpenReview } from "../open/open-review.ts";
import { isSameWork } from "../open/same-work.ts";
import { readWorkspace, type Workspace } from "../open/workspace.ts";
import type { WriteOptions } from "../options.ts";
import { checkGuards } from "./guards.ts";
import { writeMany } from "./write-many.ts";

/** Over how many generations new ids are spread, so that two branches that part at once get two. */
const SPREAD = 16;

export interface Parted {
  id: string;
  /** The shared review. */
  from: string;
  /** What the branch is based on, if not the usual base. */
  base: string | undefined;
}

/**
 * Copies the events that are about a branch's work into a new review of its name. The shared review stays
 * whole, as others may still be writing to it.
 */
export function partReview(
  options: WriteOptions,
  openShared: (workspace: Workspace) => Promise<OpenReview>,
): Promise<Parted> {
  return writeMany(options, async (repo) => {
    const workspace = { ...(await readWorkspace(repo, options)), warn() {} };
    const open = await openShared(workspace);
    const { id: from, stored, source, branch } = open;
    const review = requireReview(open);
    if (!branch || source.kind !== "branch") throw notShared(from);
    checkGuards(open, options);
    const base = source.base ?? (await baseOfNewReview(repo, branch));
    const own = { kind: "branch", branch: branch.name, ...(base && { base }) } as const;
    const chosen =
      open.own ?? (await ownVersions(await withCode(workspace, open, own, branch), branch));
    const isAll = chosen.length >= stored.entries.length - countOf(open, "describe", "close");
    if (!open.own && isAll && !(await isMisnamed(repo, review, branch))) throw notShared(from);

    const skipped = parseInt(digest(chosen.at(-1)?.id ?? "").slice(0, 4), 16) % SPREAD;
    const { next: to } = generations(branchReviewName(branch), catalogOf(repo.refs).tips, skipped);
    const lines = copyEvents(stored.entries, new Set(chosen.map(({ id }) => id)), { from, to });
    const quoted = eventsIn(chosen).flatMap((it) => ("anchor" in it && it.anchor?.blob) || []);
    const addition = {
      stored: await readStoredReview(repo, to),
      source: own,
      entries: lines.flatMap((line) => decodeEvent(line).entry ?? []),
      blobs: quoted.filter((blob) => stored.blobs.has(blob)),
    };
    const { author } = await stampFor(repo, options);
    return { result: { id: to, from, base }, author, additions: [addition] };
  });
}

/** A review's start, and the events of each of its versions that is this branch's work. */
async function ownVersions(open: OpenReview, { local }: Branch): Promise<StoredEntry[]> {
  const { repo, id, stored } = open;
  const starts = stored.entries.filter(({ event }) => event?.type === "start");
  const tips = local === null ? [] : await pastTips(repo, `refs/heads/${local}`);
  // The oldest is where the branch was cut from, which other branches were at too.
  const held = tips.filter((tip) => tip !== tips.at(-1));
  const chosen = [...starts];
  for (const entries of splitVersions(id, stored.entries)) {
    const review = fold(id, [...starts, ...entries]);
    const versions = eventsOf(review?.events ?? [], "version").filter(hasCommits);
    const wasHere = versions.some(({ head }) => held.includes(head ?? ""));
    if (review && (wasHere || (await isSameWork({ ...open, review }, review))))
      chosen.push(...entries);
  }
  return chosen;
}

function countOf({ stored }: OpenReview, ...types: string[]): number {
  return eventsIn(stored.entries).filter(({ type }) => types.includes(type)).length;
}

function notShared(id: string): ReviewError {
  return new ReviewError("invalid_input", `review ${id} is about one branch's work only`, {
    hint: phrase`to close it and begin the next, run ${action("start", option("fresh"))}`,
  });
}
