import * as z from "zod/mini";
import { SCHEMA } from "../core/review/view.ts";
import { eventsLabel } from "../core/text/labels.ts";
import { phrase } from "../core/text/phrase.ts";
import { chosenReviewId } from "../engine/open/chosen-id.ts";
import { warn } from "../engine/options.ts";
import { Clone } from "../engine/sync/clone.ts";
import { NotesShared, shareGitNotes } from "../engine/sync/git-notes.ts";
import { warnOfLackingCode } from "../engine/sync/lacking-code.ts";
import { HeldBack } from "../engine/sync/outgoing.ts";
import { followRemotes } from "../engine/sync/renamed-remotes.ts";
import { type SendOptions, SyncRun } from "../engine/sync/run.ts";
import { inShort, Traffic } from "../engine/sync/traffic.ts";
import { recordBranches } from "../engine/write/record-branches.ts";
import { chooseRemote, configuredRemote, upstreamRemote } from "../io/git/remote.ts";
import { withRepository } from "../io/git/repository.ts";
import { Callback, checkOptions, Flag, REPOSITORY_OPTIONS } from "./arguments.ts";

export type { Traffic };

export interface SyncOptions extends SendOptions {
  /** A remote's name or address, to sync everything with. By default each review goes to its own remote. */
  remote?: string | undefined;
  /** A review's id or a branch. Only that review is sent, even if it has vanished from the remote. */
  review?: string | undefined;
  /** Says what would be received and sent, and moves no ref here or there. */
  dryRun?: boolean | undefined;
}

export const Synced = z.object({
  schema: z.literal(SCHEMA),
  /** The remote that was named, else where the current branch is pushed. */
  remote: z.string(),
  /** All that were fetched from. */
  remotes: z.array(z.string()),
  dryRun: z.boolean(),
  received: z.array(Traffic),
  sent: z.array(Traffic),
  heldBack: z.array(HeldBack),
  /** Set if refs were dropped here because a remote's archive holds them: of how many reviews. */
  archived: z.optional(z.int()),
  /** Set if the git notes of closed reviews went either way, with `remote`. */
  gitNotes: z.optional(NotesShared),
});
export type Synced = z.infer<typeof Synced>;

/** Fetches every review, and pushes this clone's own refs, each to its review's remote. Never forces. */
export async function syncReviews(options: SyncOptions = {}): Promise<Synced> {
  options = checkOptions(
    {
      ...REPOSITORY_OPTIONS,
      remote: z.string(),
      review: z.string(),
      dryRun: Flag,
      verify: Flag,
      confirm: Callback,
      onProgress: Callback,
    },
    options,
  );
  const { remote: named, review, dryRun = false } = options;
  return withRepository(options, async (repo) => {
    const remote = chooseRemote(repo, named);
    const clone = new Clone(repo, dryRun);
    if (!dryRun) {
      await recordBranches(repo, options);
      await clone.reread();
    }
    await followRemotes(clone);
    const run = new SyncRun(clone, options);
    await run.receiveFrom(remote);
    const upstream = named === undefined && upstreamRemote(repo.config, repo.refs.current);
    if (upstream && upstream !== remote.name) await run.receiveFrom(configuredRemote(upstream));
    if (run.reached.size > 0) {
      const only = review === undefined ? undefined : await chosenReviewId(clone.repo, options);
      await run.send(only, named === undefined ? undefined : remote);
    }
    await warnOfLackingCode(clone.repo, run.received, options);
    checkFailures(run, options);
    const { received, sent, heldBack } = run;
    const theirs = run.reached.get(remote.name)?.gitNotes;
    const there = sent.filter((it) => it.remote === remote.name).map(({ id }) => id);
    const gitNotes =
      review === undefined &&
      (await shareGitNotes(clone.repo, { remote, theirs, sent: there }, options));
    const remotes = [...run.reached.keys()];
    return {
      schema: SCHEMA,
      remote: remote.name,
      remotes,
      dryRun,
      received,
      sent,
      heldBack,
      ...(run.archived.size > 0 && { archived: run.archived.size }),
      ...(gitNotes && { gitNotes }),
    };
  });
}

/** Throws the first failure. The others, and what did get through, are told as warnings. */
function checkFailures({ failures, received, sent }: SyncRun, options: SyncOptions): void {
  const [first, ...more] = failures;
  if (!first) return;
  const lead = options.dryRun ? "would have " : "";
  for (const { reviews, remote, types } of inShort(received))
    warn(options, `${lead}received ${eventsLabel(types)} from ${remote} in ${reviews}`);
  for (const { reviews, remote, types } of inShort(sent))
    warn(options, `${lead}sent ${eventsLabel(types)} to ${remote} in ${reviews}`);
  for (const { sentences } of more)
    warn(options, phrase`${sentences.message}; ${sentences.hint ?? ""}`);
  throw first;
}
