// Everything that the page can ask for, each as a check of its input and a call of an action.
import { basename } from "node:path";
import * as z from "zod/mini";
import { applySuggestions } from "../../../actions/apply.ts";
import { checkReview } from "../../../actions/check.ts";
import { checkoutReview, fetchCode } from "../../../actions/checkout.ts";
import { listCommits } from "../../../actions/commits.ts";
import { openDrafts, sendDraft } from "../../../actions/drafts.ts";
import { exportReview } from "../../../actions/export.ts";
import { readInbox } from "../../../actions/inbox.ts";
import { listReviews } from "../../../actions/list.ts";
import { reviewLog } from "../../../actions/log.ts";
import { moveNote } from "../../../actions/move.ts";
import { postReview } from "../../../actions/post.ts";
import { requestReview } from "../../../actions/request.ts";
import { reviewStatus } from "../../../actions/status.ts";
import { syncReviews } from "../../../actions/sync.ts";
import { markViewed } from "../../../actions/viewed.ts";
import { aboutCode, namesForge, startingReview } from "../../../actions/web.ts";
import { withdrawComments } from "../../../actions/withdraw.ts";
import { Place } from "../../../core/anchor/anchor.ts";
import { digest } from "../../../core/digest.ts";
import { asReviewError, ReviewError } from "../../../core/error.ts";
import { RepositoryPath } from "../../../core/path.ts";
import { Draft, Seen, targetKey } from "../../../core/review/draft.ts";
import { Id } from "../../../core/review/event.ts";
import { plural } from "../../../core/text/wording.ts";
import { findReader } from "../../../engine/identity.ts";
import type { ReaderOptions } from "../../../engine/options.ts";
import { withRepository } from "../../../io/git/repository.ts";
import { drawSync } from "../../cli/views/sync.ts";
import { sourceLabel } from "../../terminal/look.ts";
import { type Failure, type ReviewOutline, Scope } from "../protocol.ts";
import { fileCode } from "./file-code.ts";
import type { HeldCode } from "./held-code.ts";
import { searchCode } from "./search.ts";
import type { SentThreads } from "./sent-threads.ts";

interface Context {
  options: ReaderOptions;
  held: HeldCode;
  sent: SentThreads;
}

function call<Shape extends z.core.$ZodShape, Result>(
  shape: Shape,
  run: (
    input: z.infer<z.ZodMiniObject<Shape, z.core.$strict>>,
    context: Context,
  ) => Promise<Result>,
) {
  return { input: z.strictObject(shape), run };
}

/** A call about one review, whose options name it. */
function onReview<Shape extends z.core.$ZodShape, Result>(
  shape: Shape,
  run: (
    input: z.infer<z.ZodMiniObject<Shape, z.core.$strict>>,
    options: ReaderOptions,
  ) => Promise<Result>,
) {
  return call({ ...shape, review: z.string() }, (input, { options }) => {
    const { review } = input as { review: string };
    return run(input as never, { ...options, review });
  });
}

const shownCode = { scope: Scope, codeKey: z.string() };
const revision = z.optional(z.int());

export const CALLS = {
  clone: call({}, (_, { options }) =>
    withRepository(options, async (repo) => ({
      id: digest(repo.gitDir).slice(0, 16),
      name: basename(repo.workTree ?? repo.gitDir),
      hasRemote: repo.config.remotes.length > 0,
      reader: await findReader(repo, options),
    })),
  ),

  // Finished reviews are most of a long history, so the page leaves them out until it is asked.
  inbox: call({ onlyCurrent: z.optional(z.boolean()) }, async (input, { options }) => {
    const { onlyCurrent = false } = input;
    const [listed, own, here] = await Promise.all([
      listReviews({ ...options, ...(onlyCurrent ? { archived: false } : { all: true }) }),
      readInbox(options).catch((failure: unknown) => {
        // Without an identity there is no turn, and the list is still of use.
        options.onWarning?.(asReviewError(failure).message);
        return { reviews: [] };
      }),
      startingReview(options).catch(() => null),
    ]);
    const turns = new Map(own.reviews.map(({ id, group, reasons }) => [id, { group, reasons }]));
    const ids = new Set(listed.reviews.map(({ id }) => id));
    // An archived review may still await the reader.
    const reviews = [...listed.reviews, ...own.reviews.filter(({ id }) => !ids.has(id))].map(
      (it) => ({
        ...it,
        subject: sourceLabel(it.source),
        turn: turns.get(it.id) ?? null,
      }),
    );
    return { reviews, hint: listed.hint, here, onlyCurrent };
  }),

  review: call(
    { scope: Scope, after: z.optional(z.string()) },
    async ({ scope, after }, { options, held, sent }) => {
      const outline = await held.outline(scope, options);
      return { ...outline, ...sent.changed(outline.notes, after) };
    },
  ),

  file: call(
    { ...shownCode, path: RepositoryPath, whole: z.boolean() },
    async ({ scope, codeKey, ...wanted }, context) => {
      const options = { ...context.options, review: scope.review, commit: scope.commit };
      const held = await context.held.find(scope, codeKey, options);
      if (!held.files.some(({ path }) => path === wanted.path))
        requireNoted(wanted.path, await context.held.outline(scope, options));
      return fileCode(held, wanted, options);
    },
  ),

  search: call({ ...shownCode, query: z.string() }, async (input, { options, held }) =>
    searchCode((await held.find(input.scope, input.codeKey, options)).files, input.query),
  ),

  standing: onReview({}, async (_, options) => {
    const [status, check] = await Promise.all([
      reviewStatus(options),
      checkReview(options).then(
        ({ ok, reasons }) => ({ ok, reasons }),
        (failure: unknown): Failure => asReviewError(failure).toJSON(),
      ),
    ]);
    const { verdicts, requested, landed, unsent, toSend, awaiting, notes, stack = [] } = status;
    const threads = Object.values(notes).reduce((sum, count) => sum + count);
    return {
      verdicts,
      landed,
      requested,
      stack,
      unsent,
      toSend,
      threads,
      awaiting: awaiting.map(({ note }) => note.id),
      check,
    };
  }),

  about: onReview({}, (_, options) => aboutCode(options)),

  commits: onReview({ since: Scope.shape.since }, async ({ since }, options) => {
    const { commits } = await listCommits({ ...options, since });
    return commits;
  }),

  history: onReview({}, (_, options) => reviewLog(options)),

  markdown: onReview({}, (_, options) =>
    exportReview("markdown", { ...options, status: ["open"] }),
  ),

  drafts: onReview({}, async (_, options) => (await openDrafts(options)).read()),

  /** Replaces the draft with this key, or with null removes it. */
  keepDraft: onReview({ key: z.string(), draft: z.nullable(Draft) }, async (input, options) => {
    const files = await openDrafts(options);
    const others = files.read().filter(({ target }) => targetKey(target) !== input.key);
    if (files.store(input.draft ? [...others, input.draft] : others).length > 0)
      throw new ReviewError("write_failed", "the draft could not be saved in the repository");
  }),

  send: onReview(
    { draft: Draft, revision, fingerprint: z.nullish(z.string()) },
    ({ draft, revision, fingerprint }, options) =>
      sendDraft(draft, { ...options, revision, fingerprint }),
  ),

  /** With no names it only suggests some. */
  request: onReview(
    { names: z.array(z.string()), remove: z.boolean() },
    ({ names, remove }, options) => requestReview(names, { ...options, remove }),
  ),

  apply: onReview({ comment: Id, revision }, async ({ comment, revision }, options) => {
    const { notes } = await applySuggestions([comment], { ...options, revision });
    return notes;
  }),

  withdraw: onReview({ comment: Id }, ({ comment }, options) =>
    withdrawComments([comment], options),
  ),

  move: onReview({ note: Id, place: Place, seen: Seen }, ({ note, place, seen }, options) =>
    moveNote(note, place, { ...options, seen }),
  ),

  viewed: onReview(
    { path: RepositoryPath, seen: Seen, undo: z.boolean(), commit: z.optional(z.string()) },
    ({ path, seen, undo, commit }, options) =>
      markViewed([path], { ...options, fromRoot: true, seen, undo, commit }),
  ),

  /** With a review, only that one is sent. Code that the reviews are about comes too. */
  sync: call(
    { review: z.optional(z.string()), dryRun: z.boolean() },
    async (input, { options }) => {
      const lines = drawSync(await syncReviews({ ...options, ...input }));
      const { fetched = [] } = input.dryRun ? {} : await fetchCode({ ...options, ifLacking: true });
      return fetched.length > 0
        ? [...lines, `Fetched the code of ${plural(fetched.length, "review")}`]
        : lines;
    },
  ),

  fetch: call({}, (_, { options }) => fetchCode(options)),

  checkout: onReview({}, (_, options) => checkoutReview(options)),

  canPost: call({}, (_, { options }) => namesForge(options)),

  post: onReview({}, (_, options) => postReview(options)),
};

export type Calls = typeof CALLS;

/** The page reads no file but those that are changed or that a note is, or may be, on. */
function requireNoted(path: string, { notes }: ReviewOutline): void {
  const places = notes.flatMap(({ anchor }) => [anchor?.current, ...(anchor?.candidates ?? [])]);
  if (!places.some((place) => place?.path === path))
    throw new ReviewError("location_not_found", `'${path}' is not in the review`);
}
