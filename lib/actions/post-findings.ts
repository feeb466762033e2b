import * as z from "zod/mini";
import type { ChangedFile } from "../core/changeset/changeset.ts";
import { ReviewError } from "../core/error.ts";
import { type FindingsPosted, postFailure } from "../core/forge/results.ts";
import { levelOf } from "../core/forge/route.ts";
import { once } from "../core/memoize.ts";
import { compare } from "../engine/code/code.ts";
import { tryFetching } from "../engine/forge/commits.ts";
import { connect, type Connection, type ForgeOptions } from "../engine/forge/connect.ts";
import { Sender } from "../engine/forge/post/send-once.ts";
import { sendVettePost } from "../engine/forge/post/send-vette.ts";
import { readDiff, readPullRequest, warnUnlessOpen } from "../engine/forge/pull-request-state.ts";
import { findPosted, vettePostOf } from "../engine/forge/vette-links.ts";
import { parseSelector } from "../formats/forge/address.ts";
import { readVette, type VetteComment } from "../formats/vette/payload.ts";
import { ForgeError, forgeFailure } from "../io/forge/forge.ts";
import { hasCommit, resolveCommit } from "../io/git/history.ts";
import { type Repository, withRepository } from "../io/git/repository.ts";
import { Snapshot } from "../io/git/snapshot.ts";
import {
  Callback,
  checkArgument,
  checkOptions,
  FORGE_OPTIONS,
  REPOSITORY_OPTIONS,
} from "./arguments.ts";

export interface PostFindingsOptions extends ForgeOptions {
  pr: string | number;
  /** The commit that was reviewed. Defaults to the pull request's head. */
  headSha?: string | undefined;
  /** vette's `run.json`, which names that commit if it is about this pull request. */
  run?: { prNumber: number; headSha: string } | undefined;
  onProgress?: ((done: number, total: number) => void) | undefined;
}

/**
 * Posts a vette payload, a comment for each finding that is not there yet. It touches no review, and
 * needs no repository. If some fail, the rest are posted all the same, and the result has an `error`.
 */
export async function postFindings(
  payload: string,
  options: PostFindingsOptions,
): Promise<FindingsPosted> {
  checkArgument("payload", z.string(), payload);
  options = checkOptions(
    {
      ...REPOSITORY_OPTIONS,
      ...FORGE_OPTIONS,
      headSha: z.string(),
      run: z.object({ prNumber: z.number(), headSha: z.string() }),
      onProgress: Callback,
    },
    options,
  );
  checkArgument("options.pr", FORGE_OPTIONS.pr, options.pr);
  const selector = parseSelector(String(options.pr));
  const comments = readVette(payload);
  const run = async (repo: Repository | null) =>
    postAll(repo, await connect(repo, selector, options), comments, options);
  return withRepository(options, run).catch((error: unknown) => {
    if (error instanceof ReviewError && error.code === "not_a_repository") return run(null);
    throw error;
  });
}

async function postAll(
  repo: Repository | null,
  connection: Connection,
  comments: VetteComment[],
  options: PostFindingsOptions,
): Promise<FindingsPosted> {
  const { forge, pullRequest } = connection;
  const { number, repository, head } = pullRequest;
  const named =
    options.headSha ?? (options.run?.prNumber === number ? options.run.headSha : head.commit);
  const reviewed = head.commit.startsWith(named)
    ? head.commit
    : ((repo && (await resolveCommit(repo, named))) ?? named);
  warnUnlessOpen(connection, options);
  const state = await readPullRequest(connection);
  const vettePosts = comments.map((comment) => vettePostOf(comment, reviewed));
  const posted = findPosted(vettePosts, state);
  const sender = new Sender(forge, state);
  const run = {
    sender,
    reviewed,
    head: head.commit,
    readHead: once(async () => ({
      commit: head.commit,
      diff: await readDiff(state, options),
      // Only a hunk shows that a finding's line exists.
      abilities: { ...forge.abilities, linesOutsideHunks: false },
    })),
    changesSince: once(async () => repo && readChanges(repo, connection, reviewed)),
  };

  const results: FindingsPosted["results"] = [];
  const failures: ForgeError[] = [];
  for (const [index, vettePost] of vettePosts.entries()) {
    const fallbackReasons: string[] = [];
    const earlier = posted.get(vettePost);
    const outcome = earlier
      ? { forgeComment: earlier, target: earlier.position?.original }
      : await sendVettePost(run, vettePost, fallbackReasons).catch(forgeFailure);
    if (outcome instanceof ForgeError) {
      failures.push(outcome);
      results.push({
        index,
        location: "general",
        fallbackReasons,
        ok: false,
        error: outcome.message,
      });
    } else {
      const [location, { url }] = [levelOf(outcome.target), outcome.forgeComment];
      results.push({
        index,
        location,
        fallbackReasons,
        ok: true,
        url,
        ...(earlier && { existing: true }),
      });
    }
    options.onProgress?.(index + 1, vettePosts.length);
  }
  await sender.removeDoubles(options);
  const [cause] = failures;
  return {
    metadata: {
      pullRequest: number,
      commitId: reviewed,
      repository,
      ...(reviewed !== head.commit && { fallbackCommitId: head.commit }),
    },
    results,
    ...(cause && {
      error: postFailure(failures.length, results.length, sender.blockedBy ?? cause),
    }),
  };
}

async function readChanges(
  repo: Repository,
  connection: Connection,
  reviewed: string,
): Promise<ChangedFile[] | null> {
  const head = connection.pullRequest.head.commit;
  await tryFetching(repo, connection, [head, reviewed]);
  if (!(await hasCommit(repo, head)) || !(await hasCommit(repo, reviewed))) return null;
  return (await compare(repo, reviewed, new Snapshot(repo, head))).files();
}
