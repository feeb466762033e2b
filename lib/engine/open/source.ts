import type { Source } from "../../core/changeset/changeset.ts";
import { ReviewError } from "../../core/error.ts";
import { generations, type ReviewName } from "../../core/review/ids.ts";
import { shortId } from "../../core/text/wording.ts";
import { resolveCommit } from "../../io/git/history.ts";
import { objectId, type Repository } from "../../io/git/repository.ts";
import { catalogOf } from "../../io/store/tips.ts";
import { loadReview } from "../catalog/load.ts";
import { findBranch } from "../code/branches.ts";
import { withCode } from "./match.ts";
import { openNew } from "./open.ts";
import type { OpenReview } from "./open-review.ts";
import type { Workspace } from "./workspace.ts";

/** A source other than a branch. Its name, and so its review's id, is the same in every clone. */
export interface FixedSource {
  source: Source;
  reviewName: ReviewName;
  /** The text of a patch. A review that starts on it must attach it. */
  patch?: string;
}

/** The source's open review, or the one that a write would start. */
export async function openSource(
  workspace: Workspace,
  { source, reviewName, patch }: FixedSource,
): Promise<OpenReview> {
  const [latest] = generations(reviewName, catalogOf(workspace.repo.refs).tips).ids;
  const loaded = latest === undefined ? undefined : await loadReview(workspace.repo, latest);
  if (loaded?.review?.state === "open")
    return withCode(workspace, loaded, loaded.review.source, null, patch);
  return openNew(workspace, reviewName, source, null, patch);
}

export function patchSource(repo: Repository, patch: string, label: string | null): FixedSource {
  const blob = objectId(repo, "blob", Buffer.from(patch));
  return {
    source: { kind: "patch", blob, label },
    reviewName: { label: "patch", name: `patch ${blob}` },
    patch,
  };
}

export function stagedSource({ repo, head }: Workspace): FixedSource {
  if (head.kind === "rebasing" || repo.workTree === null) {
    throw new ReviewError("invalid_input", "there is no index to review here", {
      hint: "run it in a work tree, outside a rebase",
    });
  }
  const branch = head.kind === "branch" ? head.branch : null;
  return {
    source: { kind: "staged", branch, base: head.commit },
    reviewName: { label: "staged", name: `staged ${branch} ${head.commit}` },
  };
}

/** `A..B`, `A...B` or one commit. Either kind of range runs from the merge base. */
export async function revisionSource(repo: Repository, text: string): Promise<FixedSource> {
  const [left = "", right] = text.split(/\.{2,3}/);
  if (right === undefined) {
    const commit = await requireCommit(repo, left);
    return {
      source: { kind: "commit", commit },
      reviewName: { label: `commit ${shortId(commit)}`, name: `commit ${commit}` },
    };
  }
  const [from, to] = [await lasting(repo, left || "HEAD"), await lasting(repo, right || "HEAD")];
  const label = [from, to].map((end) => end.replace(/^[0-9a-f]{40,}$/, shortId)).join(" ");
  return {
    source: { kind: "range", from, to },
    reviewName: { label, name: `range ${from} ${to}` },
  };
}

/**
 * A revision in a form that keeps its meaning: a branch's name, which is followed, or else a commit id, as
 * `HEAD~2` would come to mean something else.
 */
export async function lasting(repo: Repository, revision: string): Promise<string> {
  return (await findBranch(repo, revision)) ? revision : requireCommit(repo, revision);
}

async function requireCommit(repo: Repository, revision: string): Promise<string> {
  const commit = await resolveCommit(repo, revision);
  if (commit) return commit;
  throw new ReviewError("invalid_input", `'${revision}' is no branch or commit here`, {
    hint: repo.shallow
      ? "this clone is shallow; `git fetch --unshallow` brings the rest"
      : "check the spelling, or run `git fetch`",
  });
}
