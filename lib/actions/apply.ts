import * as z from "zod/mini";
import { ReviewError } from "../core/error.ts";
import { Id } from "../core/review/event.ts";
import { ReviewRevision, SCHEMA } from "../core/review/view.ts";
import { STATUS_LABELS } from "../core/text/labels.ts";
import { shortId } from "../core/text/wording.ts";
import { openReview } from "../engine/open/open.ts";
import type { OpenReview } from "../engine/open/open-review.ts";
import { readWorkspace, type Workspace } from "../engine/open/workspace.ts";
import { warn } from "../engine/options.ts";
import { placeSuggestions } from "../engine/rounds/apply.ts";
import { planRewrites } from "../engine/rounds/rewrite.ts";
import { checkGuards } from "../engine/write/guards.ts";
import { patchAsText } from "../formats/patch/text.ts";
import { withRepository } from "../io/git/repository.ts";
import { isCheckout } from "../io/git/without-untracked.ts";
import { withRewrittenFiles } from "../io/git/work-files.ts";
import { Callback, checkArgument, checkOptions, Flag, Texts } from "./arguments.ts";
import { DECIDE_OPTIONS, decideNotes, type DecideOptions } from "./decide.ts";

export interface ApplyOptions extends DecideOptions {
  /** Writes nothing. */
  dryRun?: boolean | undefined;
  /** Hears the patch byte for byte, which the result cannot hold for a file that is not UTF-8. */
  onPatch?: ((patch: Buffer) => void) | undefined;
}

export const Applied = z.object({
  schema: z.literal(SCHEMA),
  review: ReviewRevision,
  dryRun: z.boolean(),
  /** Each with the lines that it replaces. `changed` and `proposal` are those of resolving it. */
  notes: z.array(
    z.object({
      id: Id,
      path: z.string(),
      start: z.int(),
      end: z.int(),
      changed: z.boolean(),
      proposal: z.optional(z.literal(true)),
    }),
  ),
  patch: z.string(),
});
export type Applied = z.infer<typeof Applied>;

/** Writes suggestions into the work tree where their code is now, all or none, and resolves their notes. */
export async function applySuggestions(
  notes: readonly string[],
  options: ApplyOptions = {},
): Promise<Applied> {
  checkArgument("notes", Texts, notes);
  options = checkOptions({ ...DECIDE_OPTIONS, dryRun: Flag, onPatch: Callback }, options);
  const { dryRun = false, body = "Applied the suggestion." } = options;
  const onDisk = { ...options, view: undefined, unsaved: undefined };
  const planned = await withRepository(onDisk, async (repo) => {
    const workspace = await readWorkspace(repo, onDisk);
    const open = await openReview(workspace);
    checkGuards(open, options);
    const onFiles = await overWorkTree(workspace, open);
    const suggestions = await placeSuggestions(onFiles, notes);
    return {
      workTree: repo.cwd,
      wasClean: !open.code.uncommitted,
      review: { id: open.id, revision: open.stored.entries.length },
      suggestions,
      rewrites: await planRewrites(onFiles, suggestions),
    };
  });
  const { workTree, review, suggestions, rewrites, wasClean } = planned;
  for (const { id, status } of suggestions)
    if (status === "dismissed" || status === "accepted-risk")
      warn(
        options,
        `${shortId(id)} was settled as ${STATUS_LABELS[status]}; applying it resolves it instead`,
      );
  const patch = Buffer.concat(rewrites.map((it) => it.patch));
  options.onPatch?.(patch);
  const ids = suggestions.map(({ id }) => id);
  // What was applied is on its way into a commit, and is not worth a version of its own before that.
  const view = wasClean ? "committed" : undefined;
  const resolve = () =>
    decideNotes("resolve", ids, {
      ...options,
      view,
      review: review.id,
      fingerprint: undefined,
      body,
    });
  const resolved = dryRun ? undefined : await withRewrittenFiles(workTree, rewrites, resolve);
  return {
    schema: SCHEMA,
    review: resolved?.review ?? review,
    dryRun,
    notes: suggestions.map(({ id, path, start, end }, at) => {
      const { changed = false, proposal } = resolved?.notes[at] ?? {};
      return { id, path, start, end, changed, ...(proposal && { proposal }) };
    }),
    patch: patchAsText(patch),
  };
}

/**
 * The review on the files on disk. A branch must be checked out; the notes of a range, a commit or a patch
 * go wherever their code is.
 */
async function overWorkTree(workspace: Workspace, open: OpenReview): Promise<OpenReview> {
  const { repo, code, source, branch } = open;
  const files = repo.workTree === null ? null : await workspace.checkout();
  if (files && isCheckout(code.new, files)) return open;
  if (files && source.kind !== "branch")
    return { ...open, code: { ...code, new: files, fingerprint: null } };
  throw new ReviewError("invalid_input", `the code of review ${open.id} is not checked out here`, {
    hint:
      workspace.head.kind === "rebasing"
        ? "finish the rebase first"
        : `suggestions go into a work tree: ${branch ? `run \`git switch ${branch.local ?? branch.name}\`` : "check it out"} first`,
  });
}
