import { once } from "../core/collections.ts";
import { ReviewError } from "../core/error.ts";
import type { ForgeDiff, Remark, Spot } from "../core/forge/conversation.ts";
import { type FindingsPosted, postFailure } from "../core/forge/results.ts";
import {
  levelOf,
  rejection,
  type Route,
  routePast,
  routeTo,
  wholeFile,
} from "../core/forge/route.ts";
import { parseSelector } from "../formats/forge/address.ts";
import { readVette, type VetteComment } from "../formats/vette/payload.ts";
import { ForgeError, forgeFailure } from "../io/forge/forge.ts";
import { resolveCommit } from "../io/git/history.ts";
import { type Repository, withRepository } from "../io/git/repository.ts";
import { carryOver } from "./steps/forge/carry-over.ts";
import { tryFetching } from "./steps/forge/commits.ts";
import { connect, type Connection, type ForgeOptions } from "./steps/forge/connect.ts";
import { Courier, survey } from "./steps/forge/courier.ts";
import { type Finding, findingOf, findingParts, findPosted } from "./steps/forge/findings.ts";

export interface PostFindingsOptions extends ForgeOptions {
  pr: string | number;
  /** The commit that was reviewed. Defaults to the pull request's head. */
  headSha?: string | undefined;
  /** vette's `run.json`, which names that commit if it is about this pull request. */
  run?: { prNumber: number; headSha: string } | undefined;
  onProgress?: ((done: number, total: number) => void) | undefined;
}

interface Errand extends Connection {
  repo: Repository | null;
  reviewed: string;
  courier: Courier;
  diff(): Promise<ForgeDiff>;
}

/**
 * Posts a vette payload, a comment for each finding that is not there yet. It touches no review, and
 * needs no repository. If some fail, the rest are posted all the same, and the result has an `error`.
 */
export async function postFindings(
  payload: string,
  options: PostFindingsOptions,
): Promise<FindingsPosted> {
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
  const seen = await survey(connection);
  const findings = comments.map((comment) => findingOf(comment, reviewed));
  const posted = findPosted(findings, seen);
  const courier = new Courier(forge, seen);
  const diff = once(async () => {
    if (repo && reviewed !== head.commit)
      await tryFetching(repo, connection, [head.commit, reviewed]);
    const found = await seen.discussion.diff().catch(forgeFailure);
    // Without the diff, the forge's own answers tell where a comment can go.
    return found instanceof ForgeError ? { files: [], complete: false } : found;
  });
  const errand = { ...connection, repo, reviewed, courier, diff };

  const results: FindingsPosted["results"] = [];
  const failures: ForgeError[] = [];
  for (const [index, finding] of findings.entries()) {
    const fallbackReasons: string[] = [];
    const earlier = posted.get(finding);
    const outcome = earlier
      ? { remark: earlier, spot: earlier.position?.original }
      : await postOne(errand, finding, fallbackReasons).catch(forgeFailure);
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
      const [location, { url }] = [levelOf(outcome.spot), outcome.remark];
      results.push({
        index,
        location,
        fallbackReasons,
        ok: true,
        url,
        ...(earlier && { existing: true }),
      });
    }
    options.onProgress?.(index + 1, findings.length);
  }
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
      error: postFailure(failures.length, results.length, courier.obstacle ?? cause),
    }),
  };
}

/** Tries the commit that was reviewed, then the head, with the line followed to where it is there. */
async function postOne(
  errand: Errand,
  finding: Finding,
  reasons: string[],
): Promise<{ remark: Remark; spot: Spot | null }> {
  const { courier, reviewed, pullRequest } = errand;
  const head = pullRequest.head.commit;
  const parts = (spot: Spot | null) => findingParts(finding, spot);
  const { place } = finding;
  if (!place) return courier.deliver({ spots: [], reasons }, parts);
  if (reviewed === head) {
    const route = routeTo(place, head, await errand.diff());
    reasons.push(...route.reasons);
    return courier.deliver({ ...route, reasons }, parts);
  }
  const offer = (spot: Spot) => courier.offer(spot, courier.body(parts(spot), reasons));
  for (const where of place.start === null ? [place] : [place, wholeFile(place)]) {
    const [level, spot] = [levelOf(where), { ...where, commit: reviewed }];
    const first = await offer(spot);
    if (!(first instanceof ForgeError)) return { remark: first, spot };
    const {
      spots: [again],
      reasons: [why],
    } = await routeInHead(errand, spot);
    const second = again && levelOf(again) === level ? await offer(again) : null;
    if (again && second && !(second instanceof ForgeError)) {
      reasons.push(
        `${level} placement retried on ${head} after the reviewed commit was rejected: ${first.message}`,
      );
      return { remark: second, spot: again };
    }
    reasons.push(why ?? rejection(level, (second instanceof ForgeError ? second : first).message));
  }
  return courier.deliver({ spots: [], reasons }, parts);
}

async function routeInHead(errand: Errand, spot: Spot): Promise<Route> {
  const head = errand.pullRequest.head.commit;
  const diff = await errand.diff();
  const place =
    spot.start === null
      ? spot
      : errand.repo && (await carryOver(errand.repo, spot, spot.commit, head));
  const why = "the reviewed commit was refused, and the line cannot be followed to the head";
  return place ? routeTo(place, head, diff) : routePast(spot, why, head, diff);
}
