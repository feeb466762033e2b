import * as z from "zod/mini";
import { Source } from "../core/changeset/changeset.ts";
import { ReviewError } from "../core/error.ts";
import { checkLimit } from "../core/limits.ts";
import { checkTextSize } from "../core/review/note-input.ts";
import { ReviewRevision, SCHEMA } from "../core/review/view.ts";
import { type Branch, findBranch, localBranch } from "../engine/code/branches.ts";
import type { Scene } from "../engine/code/capture.ts";
import {
  branchLineage,
  layOver,
  openBranch,
  openNew,
  type OpenReview,
  openReview,
  vetted,
} from "../engine/open/open.ts";
import {
  type FixedSubject,
  lasting,
  openSubject,
  patchSubject,
  revisionSubject,
  stagedSubject,
} from "../engine/open/source.ts";
import type { WriteOptions } from "../engine/options.ts";
import { writeReview } from "../engine/write/write.ts";
import { decodePatch } from "../formats/patch/decode.ts";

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
}

export const Started = z.object({
  schema: z.literal(SCHEMA),
  review: z.extend(ReviewRevision, { source: Source }),
  /** False if the review was there already. */
  created: z.boolean(),
  changed: z.boolean(),
  /** Whether commands here mean this review without `--review`. */
  isDefault: z.boolean(),
});
export type Started = z.infer<typeof Started>;

/** Starts a review, or gives the one that is open a new title, summary or base. */
export async function startReview(options: StartOptions = {}): Promise<Started> {
  const { title, summary } = options;
  checkOptions(options);
  const patch =
    options.patch && decodePatch(options.patch.content, options.patch.label ?? "the patch");
  for (const warning of patch?.warnings ?? []) options.onWarning?.(warning);
  const open = (scene: Scene) => openStart(scene, options, patch?.text);
  // Closing first leaves no moment at which two are open. The guard is spent on the review that closes.
  if (options.fresh) {
    await writeReview(options, { open }, (transaction) => {
      if (transaction.open.review?.state === "open") transaction.append({ type: "close" });
    });
  }
  const guarded = options.fresh ? { ...options, revision: undefined } : options;
  const { result, review, changed } = await writeReview(guarded, { open }, (transaction) => {
    const { review: existing, source, branch, repo, code } = transaction.open;
    if (code.gap && (options.base !== undefined || source.kind !== "branch")) throw code.gap;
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

function checkOptions({
  target,
  staged,
  patch,
  base,
  title,
  summary,
  review,
  fresh,
}: StartOptions): void {
  const usage = (message: string) =>
    new ReviewError("usage", message, { hint: "leave one of them out" });
  if ([target !== undefined, staged, patch].filter(Boolean).length > 1)
    throw usage("a review is of a revision, the index or a patch, not of several");
  if (base !== undefined && (staged || patch))
    throw usage("--base does not go with --staged or --patch");
  if (review !== undefined && fresh) throw usage("--new does not go with --review");
  if (patch) checkLimit("inputBytes", patch.content.length, "the patch");
  checkTextSize(title ?? "", "the title");
  checkTextSize(summary ?? "", "the summary");
}

async function openStart(
  scene: Scene,
  options: StartOptions,
  patch: string | undefined,
): Promise<OpenReview> {
  const base = options.base === undefined ? undefined : await lasting(scene.repo, options.base);
  const subject = await subjectOf(scene, options, base, patch);
  if (subject && "source" in subject && base !== undefined) {
    throw new ReviewError("usage", "--base goes with a branch", {
      hint: "for other commits, give a range: BASE..COMMIT",
    });
  }
  if (options.review !== undefined || !subject)
    return turnTo(scene, await openReview(scene, { starts: true }), subject, base);
  if ("source" in subject) return vetted(scene, await openSubject(scene, subject));
  const open = await turnTo(
    scene,
    await openBranch(scene, subject, { starts: true }),
    subject,
    base,
  );
  // A review of another history is the very reason to start anew, and is not ours to close.
  return vetted(scene, open).catch((error: unknown) => {
    if (!options.fresh || !(error instanceof ReviewError) || error.code !== "repository_mismatch")
      throw error;
    return openNew(scene, branchLineage(subject), open.source, subject);
  });
}

async function subjectOf(
  scene: Scene,
  options: StartOptions,
  base: string | undefined,
  patch: string | undefined,
): Promise<FixedSubject | Branch | null> {
  const { repo, head } = scene;
  if (patch !== undefined) return patchSubject(repo, patch, options.patch?.label ?? null);
  if (options.staged) return stagedSubject(scene);
  if (options.target !== undefined)
    return findBranch(repo, options.target, base) ?? revisionSubject(repo, options.target);
  return options.review !== undefined || head.kind === "detached"
    ? null
    : localBranch(repo, head.branch, base);
}

/** The same review, about another subject or from another base. */
function turnTo(
  scene: Scene,
  open: OpenReview,
  subject: FixedSubject | Branch | null,
  base: string | undefined,
): Promise<OpenReview> | OpenReview {
  if (subject && "source" in subject)
    return layOver(scene, open, subject.source, null, subject.patch);
  const branch = subject ?? open.branch;
  if (!branch || (base === undefined && branch.name === open.branch?.name)) return open;
  const kept = base ?? (open.source.kind === "branch" ? open.source.base : undefined);
  return layOver(
    scene,
    open,
    { kind: "branch", branch: branch.name, ...(kept !== undefined && { base: kept }) },
    branch,
  );
}
