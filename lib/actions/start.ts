import * as z from "zod/mini";
import { Source } from "../core/changeset/changeset.ts";
import { ReviewError } from "../core/error.ts";
import { checkLimit } from "../core/limits.ts";
import { checkTextSize } from "../core/review/note-input.ts";
import { ReviewRevision, SCHEMA } from "../core/review/view.ts";
import { option, phrase, type Sentence } from "../core/text/phrase.ts";
import { type Branch, findBranch, localBranch, typedName } from "../engine/code/branches.ts";
import { withCode } from "../engine/open/match.ts";
import {
  branchReviewName,
  checkOpened,
  openBranch,
  openNew,
  openReview,
} from "../engine/open/open.ts";
import type { OpenReview } from "../engine/open/open-review.ts";
import {
  type FixedSource,
  lasting,
  openSource,
  patchSource,
  revisionSource,
  stagedSource,
} from "../engine/open/source.ts";
import type { Workspace } from "../engine/open/workspace.ts";
import type { WriteOptions } from "../engine/options.ts";
import { partReview } from "../engine/write/part.ts";
import { writeReview } from "../engine/write/write.ts";
import { decodePatch } from "../formats/patch/decode.ts";
import { checkOptions, Flag, type OptionSchemas, TextOrBytes, WRITE_OPTIONS } from "./arguments.ts";

export interface StartOptions extends WriteOptions {
  /** A branch, `A..B` or a commit. Defaults to the current branch. With `review`, that review turns to it. */
  target?: string | undefined;
  /** What a branch is based on. */
  base?: string | undefined;
  /** Reviews the index against the commit that is checked out. */
  staged?: boolean | undefined;
  /** Reviews a patch, which need not apply here. */
  patch?: { content: string | Uint8Array; label?: string | undefined } | undefined;
  title?: string | undefined;
  summary?: string | undefined;
  /** Starts the next review though one is open, and closes that. */
  fresh?: boolean | undefined;
  /** Gives a branch that shares a review with other work one of its own, with the notes on its work. */
  apart?: boolean | undefined;
}

export const START_OPTIONS: OptionSchemas<StartOptions> = {
  ...WRITE_OPTIONS,
  target: z.string(),
  base: z.string(),
  staged: Flag,
  patch: z.object({ content: TextOrBytes, label: z.nullish(z.string()) }),
  title: z.string(),
  summary: z.string(),
  fresh: Flag,
  apart: Flag,
};

export const Started = z.object({
  schema: z.literal(SCHEMA),
  review: z.extend(ReviewRevision, { source: Source }),
  /** False if the review was there already. */
  created: z.boolean(),
  changed: z.boolean(),
  /** Whether commands here mean this review without `--review`. */
  isDefault: z.boolean(),
  /** With `apart`, the shared review that the branch's notes were copied from. */
  copiedFrom: z.optional(z.string()),
});
export type Started = z.infer<typeof Started>;

/** Starts a review, or gives the one that is open a new title, summary or base. */
export async function startReview(options: StartOptions = {}): Promise<Started> {
  options = checkOptions(START_OPTIONS, options);
  const { title, summary } = options;
  checkCombination(options);
  if (options.apart) return startApart(options);
  const patch =
    options.patch && decodePatch(options.patch.content, options.patch.label ?? "the patch");
  for (const warning of patch?.warnings ?? []) options.onWarning?.(warning);
  const open = (workspace: Workspace) => openStart(workspace, options, patch?.text);
  // Closing first leaves no moment at which two are open. The guard is spent on the review that closes.
  if (options.fresh) {
    await writeReview(options, { open }, (transaction) => {
      if (transaction.open.review?.state === "open") transaction.append({ type: "close" });
    });
  }
  const guarded = options.fresh ? { ...options, revision: undefined } : options;
  const { result, review, changed } = await writeReview(guarded, { open }, (transaction) => {
    const { review: existing, source, branch, repo, code } = transaction.open;
    if (code.missing && (options.base !== undefined || source.kind !== "branch"))
      throw code.missing;
    transaction.heading = { title, summary };
    transaction.begin();
    if (patch) transaction.attachments.push(patch.text);
    const differs =
      (title ?? existing?.title) !== existing?.title ||
      (summary ?? existing?.summary) !== existing?.summary;
    if (existing && differs) transaction.append({ type: "describe", title, summary });
    const isDefault =
      branch !== null &&
      branch.local === (repo.refs.current ?? (code.head === null ? branch.local : undefined));
    transaction.binds = true;
    return { source, created: !existing, isDefault };
  });
  return {
    schema: SCHEMA,
    review: { ...review, source: result.source },
    created: result.created,
    changed,
    isDefault: result.isDefault,
  };
}

async function startApart(options: StartOptions): Promise<Started> {
  let target = options.target;
  const { id, from, base } = await partReview(options, async (workspace) => {
    const open = await openStart(workspace, { ...options, base: undefined }, undefined);
    target ??= open.branch ? typedName(open.branch) : undefined;
    return open;
  });
  // Until it is turned to the branch, the copy has the old name, and the branch is bound to the old review.
  const turn = { review: id, target, base: options.base ?? base, onWarning: undefined };
  const started = await startReview({
    ...options,
    ...turn,
    apart: false,
    revision: undefined,
    fingerprint: undefined,
  });
  return { ...started, created: true, changed: true, copiedFrom: from };
}

function checkCombination({
  target,
  staged,
  patch,
  base,
  title,
  summary,
  review,
  fresh,
  apart,
}: StartOptions): void {
  const usage = (message: Sentence) =>
    new ReviewError("usage", message, { hint: "leave one of them out" });
  if ([target !== undefined, staged, patch].filter(Boolean).length > 1)
    throw usage("a review is of a revision, the index or a patch, not of several");
  if (base !== undefined && (staged || patch))
    throw usage(
      phrase`${option("base")} does not go with ${option("staged")} or ${option("patch")}`,
    );
  if (review !== undefined && fresh)
    throw usage(phrase`${option("fresh")} does not go with ${option("review")}`);
  if (apart && (fresh || staged || patch || review !== undefined))
    throw usage(phrase`${option("apart")} goes with a branch, and no other choice of review`);
  if (patch) checkLimit("inputBytes", patch.content.length, "the patch");
  checkTextSize(title ?? "", "the title");
  checkTextSize(summary ?? "", "the summary");
}

async function openStart(
  workspace: Workspace,
  options: StartOptions,
  patch: string | undefined,
): Promise<OpenReview> {
  const base = options.base === undefined ? undefined : await lasting(workspace.repo, options.base);
  const wanted = await wantedSource(workspace, options, base, patch);
  if (wanted && "source" in wanted && base !== undefined) {
    throw new ReviewError("usage", phrase`${option("base")} goes with a branch`, {
      hint: "for other commits, give a range: BASE..COMMIT",
    });
  }
  if (options.review !== undefined || !wanted)
    return turnTo(workspace, await openReview(workspace, { starts: true }), wanted, base);
  if ("source" in wanted) return checkOpened(workspace, await openSource(workspace, wanted));
  const open = await turnTo(
    workspace,
    await openBranch(workspace, wanted, { starts: true }),
    wanted,
    base,
  );
  // A review of another history is the very reason to start anew, and is not ours to close.
  return checkOpened(workspace, open).catch((error: unknown) => {
    if (!options.fresh || !(error instanceof ReviewError) || error.code !== "repository_mismatch")
      throw error;
    return openNew(workspace, branchReviewName(wanted), open.source, wanted);
  });
}

async function wantedSource(
  workspace: Workspace,
  options: StartOptions,
  base: string | undefined,
  patch: string | undefined,
): Promise<FixedSource | Branch | null> {
  const { repo, head } = workspace;
  if (patch !== undefined) return patchSource(repo, patch, options.patch?.label ?? null);
  if (options.staged) return stagedSource(workspace);
  if (options.target !== undefined)
    return (await findBranch(repo, options.target, base)) ?? revisionSource(repo, options.target);
  return options.review !== undefined || head.kind === "detached"
    ? null
    : localBranch(repo, head.branch, base);
}

/** The same review, about another source or from another base. */
function turnTo(
  workspace: Workspace,
  open: OpenReview,
  wanted: FixedSource | Branch | null,
  base: string | undefined,
): Promise<OpenReview> | OpenReview {
  if (wanted && "source" in wanted)
    return withCode(workspace, open, wanted.source, null, wanted.patch);
  const branch = wanted ?? open.branch;
  const isSame = branch?.name === open.branch?.name && branch?.local === open.branch?.local;
  if (!branch || (base === undefined && isSame)) return open;
  const kept = base ?? (open.source.kind === "branch" ? open.source.base : undefined);
  return withCode(
    workspace,
    open,
    { kind: "branch", branch: branch.name, ...(kept !== undefined && { base: kept }) },
    branch,
  );
}
