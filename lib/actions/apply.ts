import * as z from "zod/mini";
import { ReviewError } from "../core/error.ts";
import { Id } from "../core/review/event.ts";
import { findNote } from "../core/review/find-note.ts";
import { ReviewRevision, SCHEMA } from "../core/review/view.ts";
import { STATUS_LABELS } from "../core/text/labels.ts";
import { action, option, phrase } from "../core/text/phrase.ts";
import { plural, shortId } from "../core/text/wording.ts";
import { inReviewOf } from "../engine/memory/by-note.ts";
import { openReview, requireReview } from "../engine/open/open.ts";
import type { OpenReview } from "../engine/open/open-review.ts";
import { readWorkspace, type Workspace } from "../engine/open/workspace.ts";
import { warn } from "../engine/options.ts";
import { placeSuggestions } from "../engine/rounds/apply.ts";
import { type Plan, planAll, suggestionsBelow } from "../engine/rounds/apply-all.ts";
import { planRewrites } from "../engine/rounds/rewrite.ts";
import { type Aimed, Fixup, FixupBranch } from "../engine/series/fixup.ts";
import { checkGuards } from "../engine/write/guards.ts";
import { checkThread } from "../engine/write/thread-guard.ts";
import { patchAsText } from "../formats/patch/text.ts";
import { withBranchMoved } from "../io/git/fixup.ts";
import { isAncestor } from "../io/git/history.ts";
import { withRepository } from "../io/git/repository.ts";
import { isCheckout } from "../io/git/without-untracked.ts";
import { withRewrittenFiles } from "../io/git/work-files.ts";
import { Callback, checkArgument, checkOptions, Flag, Texts } from "./arguments.ts";
import { DECIDE_OPTIONS, decideNotes, type DecideOptions } from "./decide.ts";

export interface ApplyOptions extends DecideOptions {
  /** Takes every open suggestion that fits, in place of named ones. */
  all?: boolean | undefined;
  /** Commits them too, as a `fixup!` for each commit that their lines belong to. */
  fixup?: boolean | undefined;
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
  /** With `fixup`: the commits that were made. */
  fixups: z.optional(z.array(Fixup)),
  /** With `all`: the open suggestions that were not applied. */
  skipped: z.optional(z.array(z.object({ id: Id, reason: z.string() }))),
  /** With `all`: the reviews lower in the stack that have open suggestions, which are left to a call of their own. */
  below: z.optional(z.array(z.object({ review: z.string(), suggestions: z.int() }))),
});
export type Applied = z.infer<typeof Applied>;

/** Writes suggestions into the work tree where their code is now, all or none, and resolves their notes. */
export async function applySuggestions(
  notes: readonly string[],
  options: ApplyOptions = {},
): Promise<Applied> {
  checkArgument("notes", Texts, notes);
  options = checkOptions(
    { ...DECIDE_OPTIONS, all: Flag, fixup: Flag, dryRun: Flag, onPatch: Callback },
    options,
  );
  if (options.all && (notes.length > 0 || options.threadRevision !== undefined)) {
    throw new ReviewError("usage", phrase`${option("all")} takes no notes, and no guard on one`, {
      hint: "give one or the other",
    });
  }
  // The files on disk hold the commits of the reviews below too, so a fixup may be for a note of theirs.
  return options.fixup
    ? inReviewOf(notes, options, (chosen) => applyInReview(notes, chosen))
    : applyInReview(notes, options);
}

async function applyInReview(notes: readonly string[], options: ApplyOptions): Promise<Applied> {
  const { dryRun = false, body = "Applied the suggestion." } = options;
  const onDisk = { ...options, view: undefined, unsaved: undefined };
  const planned = await withRepository(onDisk, async (repo) => {
    const workspace = await readWorkspace(repo, onDisk);
    const open = await openReview(workspace);
    checkGuards(open, options);
    const onFiles = await overWorkTree(workspace, open, options.fixup);
    if (options.threadRevision !== undefined)
      for (const name of notes)
        checkThread(findNote(requireReview(open), name), options.threadRevision);
    const plan = await (options.all ? planAll(onFiles) : planNamed(onFiles, notes));
    return {
      repo,
      below: options.all ? await suggestionsBelow(open) : [],
      wasClean: !open.code.uncommitted,
      review: { id: open.id, revision: open.stored.entries.length },
      ...(options.fixup
        ? await planFixups(workspace, onFiles, plan, options)
        : { ...plan, commits: null }),
    };
  });
  const { repo, commits, review, suggestions, rewrites, skipped, below, wasClean } = planned;
  for (const { review, suggestions } of below)
    warn(
      options,
      phrase`${review}, lower in the stack, has ${plural(suggestions, "open suggestion")} too; run ${action("apply", option("all"), option("fixup"), option("review", review))}`,
    );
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
  const isIdle = dryRun || (options.all && ids.length === 0);
  const resolved = isIdle
    ? undefined
    : await withRewrittenFiles(repo.cwd, rewrites, () =>
        commits ? withBranchMoved(repo, commits.from, commits.to, resolve) : resolve(),
      );
  return {
    schema: SCHEMA,
    review: resolved?.review ?? review,
    dryRun,
    notes: suggestions.map(({ id, path, start, end }, at) => {
      const { changed = false, proposal } = resolved?.notes[at] ?? {};
      return { id, path, start, end, changed, ...(proposal && { proposal }) };
    }),
    patch: patchAsText(patch),
    ...(commits && { fixups: commits.fixups }),
    ...(options.all && { skipped }),
    ...(below.length > 0 && { below }),
  };
}

/** The plan with its commits. With `all`, a suggestion that belongs to no commit is left out. */
async function planFixups(
  workspace: Workspace,
  open: OpenReview,
  plan: Plan,
  { all, dryRun = false }: ApplyOptions,
) {
  const branch = await FixupBranch.read(workspace, open);
  const aimed: Aimed[] = [];
  const suggestions: Plan["suggestions"] = [];
  const skipped = [...plan.skipped];
  for (const suggestion of plan.suggestions) {
    try {
      aimed.push(await branch.aim(suggestion.comment));
      suggestions.push(suggestion);
    } catch (error) {
      if (!all || !(error instanceof ReviewError) || error.code === "git_failed") throw error;
      skipped.push({ id: suggestion.id, reason: error.message });
    }
  }
  const rewrites = await planRewrites(open, suggestions);
  return { suggestions, rewrites, skipped, commits: await branch.commit(aimed, dryRun) };
}

async function planNamed(open: OpenReview, notes: readonly string[]): Promise<Plan> {
  const suggestions = await placeSuggestions(open, notes);
  return { suggestions, rewrites: await planRewrites(open, suggestions), skipped: [] };
}

/**
 * The review on the files on disk. A branch must be checked out; the notes of a range, a commit or a patch
 * go wherever their code is. So do the fixups of a branch below the one that is checked out.
 */
async function overWorkTree(
  workspace: Workspace,
  open: OpenReview,
  fixup = false,
): Promise<OpenReview> {
  const { repo, code, source, branch } = open;
  const files = repo.workTree === null ? null : await workspace.checkout();
  if (files && isCheckout(code.new, files)) return open;
  const isBelow =
    fixup && files?.commit && code.head && (await isAncestor(repo, code.head, files.commit));
  if (files && (isBelow || source.kind !== "branch"))
    return { ...open, code: { ...code, new: files, fingerprint: null } };
  throw new ReviewError("invalid_input", `the code of review ${open.id} is not checked out here`, {
    hint:
      workspace.head.kind === "rebasing"
        ? "finish the rebase first"
        : `suggestions go into a work tree: ${branch ? `run \`git switch ${branch.local ?? branch.name}\`` : "check it out"} first`,
  });
}
