import type { Source } from "../../core/changeset/changeset.ts";
import { ReviewError } from "../../core/error.ts";
import { eventsOf } from "../../core/review/fold.ts";
import type { Review } from "../../core/review/review.ts";
import type { Sentence } from "../../core/text/phrase.ts";
import { shortId } from "../../core/text/wording.ts";
import { isMerging } from "../../io/git/head.ts";
import { hasCommit } from "../../io/git/history.ts";
import type { Repository } from "../../io/git/repository.ts";
import { Snapshot } from "../../io/git/snapshot.ts";
import { indexSnapshot } from "../../io/git/work-tree.ts";
import { HeldVersions } from "../../io/store/held-versions.ts";
import type { Workspace } from "../open/workspace.ts";
import { commonBase, findBase, namedTarget, parentBase } from "./base.ts";
import { type Branch, findBranch, tipOf } from "./branches.ts";
import { type Code, compare, lacking, patchCode } from "./code.ts";
import { detachedAt } from "./detached.ts";
import { findNewerCode } from "./newer.ts";
import { withoutStrayFiles } from "./stray-files.ts";

const BEING_REBASED = "is being rebased; lines are those of its tip from before the rebase";

/** Whether this is the warning that lines are not those on disk, which a note on HEAD's commit does not need. */
export function isRebaseWarning(warning: Sentence): boolean {
  return typeof warning === "string" && warning.endsWith(BEING_REBASED);
}

/** Which code to read. */
export interface WantedCode {
  source: Source;
  review: Review | null;
  /** The branch that holds the code of a branch's review. Null if the review has none here. */
  branch: Branch | null;
  /** The text of a patch that is not stored yet. */
  patch?: string | undefined;
}

/** Reads the code that a review is about. */
export async function capture(workspace: Workspace, wanted: WantedCode): Promise<Code> {
  return (await liveCode(workspace, wanted)) ?? lastVersion(workspace.repo, wanted.review);
}

async function liveCode(workspace: Workspace, wanted: WantedCode): Promise<Code | null> {
  const { repo, head } = workspace;
  const { source, review } = wanted;
  const at = (commit: string) => new Snapshot(repo, commit);
  switch (source.kind) {
    case "branch":
      return branchCode(workspace, wanted, source.base);
    case "commit":
      if (!(await hasCommit(repo, source.commit))) return null;
      return compare(
        repo,
        await parentBase(repo, source.commit),
        at(source.commit),
        review?.versions,
      );
    case "range": {
      const [from, to] = await Promise.all([
        namedTarget(repo, source.from),
        rangeEnd(repo, source.to),
      ]);
      if (!from || !to) return null;
      const base = await commonBase(repo, to, from.tips, from.name);
      return base === to && review ? null : compare(repo, base, at(to), review?.versions);
    }
    case "staged": {
      const here = head.kind === "branch" ? head.branch : null;
      if (head.kind === "rebasing" || here !== source.branch || repo.workTree === null) return null;
      if (source.base !== null && !(await hasCommit(repo, source.base))) return null;
      return compare(repo, source.base, await indexSnapshot(repo, head.commit));
    }
    case "patch": {
      const text = wanted.patch ?? (await repo.objects.blob(source.blob))?.toString();
      return text === undefined ? null : patchCode(text);
    }
  }
}

async function rangeEnd(repo: Repository, revision: string): Promise<string | null> {
  const branch = await findBranch(repo, revision);
  if (branch) return tipOf(repo, branch);
  return /^[0-9a-f]{40,64}$/.test(revision) && (await hasCommit(repo, revision)) ? revision : null;
}

async function branchCode(
  workspace: Workspace,
  { branch, review, source }: WantedCode,
  chosen: string | undefined,
): Promise<Code | null> {
  const { repo, head } = workspace;
  const versions = review?.versions ?? [];
  const tip = branch && tipOf(repo, branch);
  const onBranch = head.kind === "branch" && head.branch === branch?.local;
  const detached =
    head.kind === "detached"
      ? await detachedAt(repo, head.commit, { source, branch, review })
      : null;
  const detachedHere = head.kind === "detached" && detached !== null;
  const commit = onBranch || detachedHere ? head.commit : tip;
  if (commit === null && !onBranch) return null;

  const files =
    onBranch || detachedHere ? workspace.checkout() : Promise.resolve(new Snapshot(repo, commit));
  const question = {
    branch: branch ?? { name: source.kind === "branch" ? source.branch : "", local: null },
    head: commit,
    chosen,
    versions,
    events: review?.events,
    hasTrackedEdits: async () => (await files).hasTrackedEdits,
  };
  const [base, snapshot, newer] = await Promise.all([
    findBase(repo, question),
    files,
    branch && commit !== null ? findNewerCode(repo, branch, commit, review) : null,
  ]);
  const shown = await withoutStrayFiles(repo, question.branch, base, snapshot, review);
  const code = await compare(repo, base, shown, versions);
  if (head.kind === "rebasing" && head.branch === branch?.local) {
    workspace.warn(`${head.branch} ${BEING_REBASED}`);
    return { ...code, current: false };
  }
  if (onBranch && code.uncommitted && isMerging(repo)) {
    workspace.warn(
      "a merge is under way; what it brings in counts as uncommitted work until it is committed",
    );
    return { ...code, current: false };
  }
  if (newer) workspace.warn(newer.warning);
  else if (detached === "inside" && tip !== null)
    workspace.warn(
      `HEAD is detached at ${shortId(commit ?? "")}, and ${question.branch.name} is at ${shortId(tip)}; lines are those on disk`,
    );
  // Older code is no new version, nor are commits that are on no branch.
  const isAside =
    newer?.isRecorded === true || (detachedHere && detached !== "tip" && tip !== null);
  return { ...code, current: code.current && !isAside, newer: newer?.commit };
}

async function lastVersion(repo: Repository, review: Review | null): Promise<Code> {
  const version = review?.versions.at(-1);
  const held =
    review && version && (await new HeldVersions(repo, review.id).get(version.fingerprint));
  if (held) return { ...(await compare(repo, held.old.commit, held.new)), current: false };
  // The same content may have been recorded again with other commits, which alone may have landed.
  for (const it of [version, eventsOf(review?.events ?? [], "version").at(-1)]) {
    const commits = [it?.base, it?.head].flatMap((oid) => oid ?? []);
    const present = await Promise.all(commits.map((oid) => hasCommit(repo, oid)));
    if (!it?.head || present.includes(false)) continue;
    const code = await compare(repo, it.base, new Snapshot(repo, it.head));
    // Work that was uncommitted in another clone never came here.
    if (code.fingerprint === version?.fingerprint) return { ...code, current: false };
  }
  const what =
    version?.head && !version.uncommitted ? `commit ${shortId(version.head)}` : "the code";
  const missing = new ReviewError(
    "code_unavailable",
    `this clone does not have ${what} that the review is about`,
    {
      hint: "fetch its branch, or ask its author to commit and push",
    },
  );
  return lacking(missing, version);
}
