// The same name is not the same work: a branch joins a review only on evidence of the same change.
import { continues, isTelling, type Sketch, shortHash } from "../../core/changeset/sketch.ts";
import { pathHash } from "../../core/digest.ts";
import type { EventOf } from "../../core/review/event.ts";
import { eventsOf } from "../../core/review/fold.ts";
import type { Review } from "../../core/review/review.ts";
import { hasCommits } from "../../core/review/works.ts";
import { hasCommit } from "../../io/git/history.ts";
import { pastTips } from "../../io/git/reflog.ts";
import type { Repository } from "../../io/git/repository.ts";
import { Snapshot } from "../../io/git/snapshot.ts";
import { recordedWorkLanded } from "../catalog/landed.ts";
import { summarise } from "../catalog/summaries.ts";
import { remoteRefs } from "../code/branches.ts";
import { type Code, compare } from "../code/code.ts";
import { readSketch } from "../code/sketch.ts";
import { findAnchors } from "../place/place.ts";
import type { OpenReview } from "./open-review.ts";

/** For how many of the latest versions without a sketch one is made from the commits. */
const MOST_WORKED_OUT = 2;

type VersionEvent = EventOf<"version">;

/** Whether the open code is the change that `review` is about. The cheapest evidence is tried first. */
export async function isSameWork(open: OpenReview, review: Review): Promise<boolean> {
  const { repo, code } = open;
  const versions = eventsOf(review.events, "version");
  const changes = versions.filter((it) => it.pathHashes.length > 0 || hasCommits(it));
  // With no code on one side, there is nothing to tell apart.
  if (code.missing || changes.length === 0) return true;
  if (changes.some((it) => isThisCode(it, code))) return true;
  if (code.changedPaths.length === 0 && !hasCommits(code)) return false;
  const ours = await readSketch(repo, code);
  const heads = changes.filter(hasCommits).flatMap(({ head }) => head ?? []);
  if (heads.some((head) => ours.commits.includes(shortHash(head)))) return true;
  const paths = new Set(code.changedPaths.map(pathHash));
  const legacy = changes.filter((it) => hasCommits(it) && !it.sketch).slice(-MOST_WORKED_OUT);
  for (const version of [...changes.filter(({ sketch }) => sketch), ...legacy]) {
    const theirs = version.sketch ?? (await sketchFromCommits(repo, version));
    const haveCommonFile = version.pathHashes.some((hash) => paths.has(hash));
    if (theirs && continues(theirs, ours, haveCommonFile))
      return !(await hasMovedOn(open, review, ours));
  }
  const isLikely = (await wasPushedOver(open, heads, ours)) || (await addsNotedLines(open, review));
  return isLikely && !(await hasMovedOn(open, review, ours));
}

function isThisCode(version: VersionEvent, code: Code): boolean {
  return (
    version.fingerprint === code.fingerprint || (hasCommits(version) && version.head === code.head)
  );
}

/**
 * Whether the review's work has landed and this code is what came after it. A branch that still has the
 * review's commits, or is based where the review was, has not moved on.
 */
export async function hasMovedOn(
  open: OpenReview,
  review: Review,
  known?: Sketch,
): Promise<boolean> {
  const { repo, code } = open;
  const versions = eventsOf(review.events, "version").filter(hasCommits);
  const last = versions.at(-1);
  if (!last || code.missing || last.base === code.base) return false;
  if (versions.some((it) => isThisCode(it, code))) return false;
  if (!(await mayHaveReceived(open, last))) return false;
  if (!(await recordedWorkLanded(repo, summarise(review)))) return false;
  const { commits } = known ?? (await readSketch(repo, code, { paths: [] }));
  return !versions.some(({ head }) => commits.includes(shortHash(head ?? "")));
}

/** Whether the base has changed any of a version's files since. After most rebases it has not, which is quick to see. */
async function mayHaveReceived({ repo, code }: OpenReview, { base, pathHashes }: VersionEvent) {
  if (base === null || !(code.old instanceof Snapshot) || !(await hasCommit(repo, base)))
    return true;
  const changes = await code.old.changesSince(new Snapshot(repo, base));
  return changes.some(({ path }) => pathHashes.includes(pathHash(path)));
}

async function sketchFromCommits(repo: Repository, { base, head }: VersionEvent) {
  const commits = [base ?? [], head ?? []].flat();
  const here = await Promise.all(commits.map((commit) => hasCommit(repo, commit)));
  if (here.includes(false)) return null;
  return readSketch(repo, await compare(repo, base, new Snapshot(repo, head)));
}

/** Whether one remote-tracking ref has been both at a recorded head and at a commit of this code. */
async function wasPushedOver({ repo, branch }: OpenReview, heads: string[], ours: Sketch) {
  const refs = branch && heads.length > 0 ? remoteRefs(repo, branch) : [];
  const histories = await Promise.all(refs.map((ref) => pastTips(repo, ref)));
  return histories.some(
    (tips) =>
      tips.some((tip) => heads.includes(tip)) &&
      tips.some((tip) => ours.commits.includes(shortHash(tip))),
  );
}

/** Whether some note's lines are still there word for word, as lines that the change adds. */
async function addsNotedLines(open: OpenReview, review: Review): Promise<boolean> {
  const notes = review.notes.filter(({ followed }) => followed?.anchor.side === "new");
  const found = await findAnchors({ ...open, review }, notes);
  const places = [...found.values()].flatMap(({ placement: { current, edited } }) =>
    current?.start && !edited ? current : [],
  );
  if (places.length === 0) return false;
  const files = await open.code.files({ paths: places.map(({ path }) => path), context: 0 });
  return places.some(({ path, start, end }) =>
    files
      .filter((file) => file.path === path)
      .flatMap(({ hunks }) => hunks.flatMap(({ lines }) => lines))
      .filter((line) => line.kind === "added" && isTelling(line.text))
      .some((line) => (line.new ?? 0) >= (start ?? 0) && (line.new ?? 0) <= (end ?? 0)),
  );
}
