// Shares the git notes that `close` leaves. They only repeat what the reviews say, so a failure is a warning.
import * as z from "zod/mini";
import { ReviewError } from "../../core/error.ts";
import { NOTES_REF } from "../../io/git/append-note.ts";
import { hasCommit, isAncestor, resolveCommit } from "../../io/git/history.ts";
import { gitText, runGit } from "../../io/git/process.ts";
import type { Remote } from "../../io/git/remote.ts";
import type { Repository } from "../../io/git/repository.ts";
import { fetchRefs, pushRefs } from "../../io/git/transport.ts";
import { queueWrite } from "../../io/store/lock.ts";
import { tipsOf } from "../../io/store/tips.ts";
import { warn } from "../options.ts";
import type { SendOptions } from "./run.ts";

export const NotesShared = z.object({ received: z.boolean(), sent: z.boolean() });
export type NotesShared = z.infer<typeof NotesShared>;

/**
 * Merges the remote's git notes into ours, and sends the result. Undefined if nothing moves.
 * @param theirs the remote's notes commit
 * @param sent the reviews that this sync sent there
 */
export async function shareGitNotes(
  repo: Repository,
  { remote, theirs, sent }: { remote: Remote; theirs: string | undefined; sent: readonly string[] },
  options: SendOptions & { dryRun?: boolean | undefined },
): Promise<NotesShared | undefined> {
  const mine = await resolveCommit(repo, NOTES_REF);
  const takesOnlyBranches = repo.config.get(`remote.${remote.name}.reviewrefs`) !== undefined;
  if (mine === (theirs ?? null) || takesOnlyBranches) return undefined;
  const shared = { received: false, sent: false };
  try {
    if (theirs && !(await hasCommit(repo, theirs)))
      check(await fetchRefs(repo, remote, [NOTES_REF], { objectsOnly: true }));
    if (theirs && !(mine && (await isAncestor(repo, theirs, mine)))) {
      if (!options.dryRun) await merge(repo, theirs);
      shared.received = true;
    }
    const named = mine ? await reviewsNamed(repo, mine, theirs) : [];
    const isThere = (id: string) =>
      sent.includes(id) || tipsOf(repo, id).some((tip) => tip.remote === remote.name);
    const absent = named.find((id) => !isThere(id));
    if (absent) check(`they tell of review ${absent}, which it does not have`);
    if (named.length > 0 && !options.dryRun)
      check((await pushRefs(repo, remote, [`${NOTES_REF}:${NOTES_REF}`], options)).failure);
    shared.sent = named.length > 0;
  } catch (error) {
    if (!(error instanceof ReviewError)) throw error;
    warn(options, `the git notes were not shared with ${remote.name}: ${error.message}`);
  }
  return shared.received || shared.sent ? shared : undefined;
}

function check(failure: string | null): void {
  if (failure !== null) throw new ReviewError("sync_failed", failure);
}

function merge(opened: Repository, theirs: string): Promise<unknown> {
  const args = ["notes", `--ref=${NOTES_REF}`, "merge", "-q", "-s", "cat_sort_uniq", theirs];
  return queueWrite(opened, async (repo) => ({ result: await runGit(repo, args) }));
}

/** The ids of the reviews in the lines that the remote's notes lack. */
async function reviewsNamed(repo: Repository, mine: string, theirs: string | undefined) {
  const commits = await gitText(repo, ["rev-list", mine, ...(theirs ? [`^${theirs}`] : []), "--"]);
  const input = `${commits}\n`;
  const patch = await gitText(repo, ["diff-tree", "--stdin", "--root", "-p", "-M", "--text"], {
    input,
  });
  return patch.match(/(?<=^\+Review )[a-z0-9-]+(?=:)/gm) ?? [];
}
