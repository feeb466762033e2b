import * as z from "zod/mini";
import { Source } from "../core/changeset/changeset.ts";
import { ReviewError } from "../core/error.ts";
import { checkLimit } from "../core/limits.ts";
import { checkTextSize } from "../core/review/note-input.ts";
import { ReviewRevision, SCHEMA } from "../core/review/view.ts";
import { option, phrase, type Sentence, spell } from "../core/text/phrase.ts";
import { type Branch, findBranch, localBranch, typedName } from "../engine/code/branches.ts";
import { soleBookmark } from "../engine/open/bookmark.ts";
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
import { readWorkspace, type Workspace } from "../engine/open/workspace.ts";
import type { WriteOptions } from "../engine/options.ts";
import { readStack, stackHint } from "../engine/series/stack.ts";
import { stackedBranches } from "../engine/series/stacked-branches.ts";
import { checkGuards } from "../engine/write/guards.ts";
import { partReview } from "../engine/write/part.ts";
import { writeReview } from "../engine/write/write.ts";
import { decodePatch } from "../formats/patch/decode.ts";
import { withRepository } from "../io/git/repository.ts";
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
  /** Starts a review for each branch from this one down to the base, each on the one below. */
  stack?: boolean | undefined;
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
  stack: Flag,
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
  /** With `stack`: its reviews, the lowest first. */
  stack: z.optional(z.array(z.extend(ReviewRevision, { source: Source, created: z.boolean() }))),
  hint: z.optional(z.string()),
});
export type Started = z.infer<typeof Started>;

/** Starts a review, or gives the one that is open a new title, summary or base. */
export async function startReview(options: StartOptions = {}): Promise<Started> {
  options = checkOptions(START_OPTIONS, options);
  const { title, summary } = options;
  checkCombination(options);
  if (options.stack) return startStack({ ...options, stack: false });
  if (options.apart) return startApart(options);
  const patch =
    options.patch && decodePatch(options.patch.content, options.patch.label ?? "the patch");
  for (const warning of patch?.warnings ?? []) options.onWarning?.(warning);
  let current: string | undefined;
  const open = (workspace: Workspace) => {
    current = workspace.head.kind === "branch" ? workspace.head.branch : undefined;
    return openStart(workspace, options, patch?.text);
  };
  // Closing first leaves no moment at which two are open. The guard is spent on the review that closes.
  if (options.fresh) {
    await writeReview(options, { open }, (transaction) => {
      if (transaction.open.review?.state === "open") transaction.append({ type: "close" });
    });
  }
  const guarded = options.fresh ? { ...options, revision: undefined } : options;
  const { result, review, changed } = await writeReview(guarded, { open }, async (transaction) => {
    const { review: existing, source, branch, code } = transaction.open;
    if (code.missing && (options.base !== undefined || source.kind !== "branch"))
      throw code.missing;
    transaction.heading = { title, summary };
    transaction.begin();
    if (patch) transaction.attachments.push(patch.text);
    const differs =
      (title ?? existing?.title) !== existing?.title ||
      (summary ?? existing?.summary) !== existing?.summary;
    if (existing && differs) transaction.append({ type: "describe", title, summary });
    const isDefault = branch !== null && branch.local === current;
    transaction.binds = true;
    const hint = await stackHint(transaction.open, await readStack(transaction.open));
    return { source, created: !existing, isDefault, hint };
  });
  return {
    schema: SCHEMA,
    review: { ...review, source: result.source },
    created: result.created,
    changed,
    isDefault: result.isDefault,
    ...(result.hint && { hint: spell(result.hint, options.spelling) }),
  };
}

/** The title, the summary and the guards are those of the top review. */
async function startStack(options: StartOptions): Promise<Started> {
  const steps = await withRepository(options, async (repo) => {
    const workspace = await readWorkspace(repo, options);
    const top = await wantedSource(workspace, options, undefined, undefined);
    if (!top || "source" in top) {
      throw new ReviewError("usage", phrase`${option("stack")} goes with a branch`, {
        hint: "switch to the top branch of the stack, or name it",
      });
    }
    checkGuards(await openBranch(workspace, top, { starts: true }), options);
    const { base, branches } = await stackedBranches(repo, top, options.base);
    const { source } = await openBranch(workspace, branches[0] ?? top, { starts: true });
    // The lowest review needs no base of its own, unless it has one from an earlier stack.
    const lowest = options.base ?? (source.kind === "branch" && source.base ? base : undefined);
    const names = branches.map(typedName);
    return names.map((target, at) => ({ target, base: branches[at - 1]?.name ?? lowest }));
  });
  const lower = {
    ...options,
    title: undefined,
    summary: undefined,
    revision: undefined,
    fingerprint: undefined,
  };
  const below: Started[] = [];
  for (const step of steps.slice(0, -1)) below.push(await startReview({ ...lower, ...step }));
  const top = await startReview({ ...options, ...steps.at(-1) });
  const all = [...below, top];
  const stack = all.map(({ review, created }) => ({ ...review, created }));
  return { ...top, changed: all.some(({ changed }) => changed), stack };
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
  stack,
}: StartOptions): void {
  const usage = (message: Sentence) =>
    new ReviewError("usage", message, { hint: "leave one of them out" });
  if ([target !== undefined, staged, patch].filter(Boolean).length > 1)
    throw usage("a review is of a branch, a range, a commit, the index or a patch, not of several");
  if (base !== undefined && (staged || patch))
    throw usage(
      phrase`${option("base")} does not go with ${option("staged")} or ${option("patch")}`,
    );
  if (review !== undefined && fresh)
    throw usage(phrase`${option("fresh")} does not go with ${option("review")}`);
  if (apart && (fresh || staged || patch || review !== undefined))
    throw usage(phrase`${option("apart")} goes with a branch, and no other choice of review`);
  if (stack && (apart || fresh || staged || patch || review !== undefined))
    throw usage(phrase`${option("stack")} goes with a branch, and no other choice of review`);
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
  if (options.review !== undefined || !wanted) {
    const chosen = await openReview(workspace, { starts: true, restarts: true });
    return turnTo(workspace, chosen, wanted, base);
  }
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
  if (options.review !== undefined) return null;
  const here = head.kind === "detached" ? soleBookmark(head.bookmarks) : head.branch;
  return here === undefined ? null : localBranch(repo, here, base);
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
