import { unique } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";
import { eventsOf } from "../../core/review/fold.ts";
import type { Version } from "../../core/review/review.ts";
import type { Mark } from "../../core/review/viewed.ts";
import { action, phrase } from "../../core/text/phrase.ts";
import { plural, shortId } from "../../core/text/wording.ts";
import { hasCommit } from "../../io/git/history.ts";
import { MODES } from "../../io/git/object-reader.ts";
import type { Edit } from "../../io/git/replay.ts";
import { type Change, sameEntry, Snapshot } from "../../io/git/snapshot.ts";
import { HeldVersions, type Sides } from "../../io/store/held-versions.ts";
import { codeBetween, compare } from "../code/code.ts";
import { requireReview } from "../open/open.ts";
import type { OpenReview } from "../open/open-review.ts";

/** A version's number, or each file as the reader last viewed it. */
export type Since = number | "viewed";

/** The change as it once was. */
export interface Earlier extends Edit {
  /** Files that are known to be as they were, and need no comparing. */
  same: string[];
  /** Files of which this clone does not have the earlier text. */
  lacking: string[];
  /** Files that were not committed, whose content may not have been kept. */
  uncommitted: string[];
}

/** The change in one of the review's numbered versions. */
export async function earlierVersion(
  open: OpenReview,
  now: Sides,
  number: number,
): Promise<Earlier> {
  const version = requireVersion(open, number);
  const sides = await sidesOf(open, now, version.fingerprint);
  if (sides)
    return {
      base: sides.old.commit,
      changes: await changesIn(sides),
      same: [],
      lacking: [],
      uncommitted: [...sides.new.overlay.keys()],
    };
  throw lackingVersion(open, version);
}

/** The review on the code of one of its numbered versions. Untracked files that were not kept are left out. */
export async function atVersion(open: OpenReview, number: number): Promise<OpenReview> {
  const { repo, code } = open;
  const version = requireVersion(open, number);
  if (version.fingerprint === code.fingerprint) return open;
  const sides = await sidesOf(open, null, version.fingerprint);
  if (!sides) throw lackingVersion(open, version);
  const { overlay } = sides.new;
  for (const [path, entry] of overlay)
    if (entry && entry.mode !== MODES.submodule && !(await repo.objects.read(entry.oid, 0)))
      overlay.delete(path);
  return { ...open, branch: null, code: await codeBetween(repo, sides.old, sides.new) };
}

/** Whether this clone has the code of a version. */
export async function hasVersion(open: OpenReview, { fingerprint }: Version): Promise<boolean> {
  const isNow = fingerprint === open.code.fingerprint && !open.code.missing;
  return isNow || (await sidesOf(open, null, fingerprint)) !== null;
}

export function requireVersion(open: OpenReview, number: number): Version {
  const { id, versions } = requireReview(open);
  const version = versions.find((it) => it.number === number);
  if (version) return version;
  throw new ReviewError("invalid_input", `review ${id} has no version ${number}`, {
    hint: phrase`it has ${plural(versions.length, "version")}, which ${action("log")} lists`,
  });
}

export function lackingVersion(open: OpenReview, { number, head, uncommitted }: Version) {
  return new ReviewError(
    "code_unavailable",
    `this clone never had version ${number}, which was ${uncommitted || !head ? "uncommitted work in another clone" : `commit ${shortId(head)}`}`,
    {
      hint:
        uncommitted || !head
          ? phrase`compare with another version; ${action("log")} lists them`
          : `if the remote still has it, \`git fetch ${open.repo.config.remotes[0] ?? "origin"} ${head}\` brings it`,
    },
  );
}

/** Each file as it was when it was marked as viewed. One that never was is as in the base. */
export async function earlierAsViewed(
  open: OpenReview,
  now: Sides,
  { standing, lapsed }: Record<"standing" | "lapsed", Mark[]>,
): Promise<Earlier> {
  const same = new Set(standing.flatMap(pathsOf));
  const fingerprints = unique(lapsed.map(({ fingerprint }) => fingerprint));
  const versions = new Map(
    await Promise.all(fingerprints.map(async (it) => [it, await sidesOf(open, now, it)] as const)),
  );
  const changes = new Map<string, Change>();
  const [lacking, uncommitted]: [string[], string[]] = [[], []];
  for (const mark of lapsed) {
    const sides = versions.get(mark.fingerprint);
    if (!sides) lacking.push(mark.path);
    for (const path of sides ? pathsOf(mark).filter((it) => !same.has(it)) : []) {
      const [old = null, then = null, inBase, inHead] = await Promise.all(
        [sides?.old, sides?.new, now.old, now.new].map(async (files) => files?.entry(path)),
      );
      if (sides?.new.overlay.has(path)) uncommitted.push(path);
      const removedUpstream = old && !inBase && !inHead;
      if (!removedUpstream && !sameEntry(old, then)) changes.set(path, { path, old, new: then });
    }
  }
  return {
    base: now.old.commit,
    changes: [...changes.values()],
    same: [...same],
    lacking,
    uncommitted,
  };
}

function pathsOf({ path, oldPath }: Mark): string[] {
  return oldPath === null ? [path] : [oldPath, path];
}

function changesIn(sides: Sides): Promise<Change[]> {
  return sides.new.changesSince(sides.old);
}

/** A version as this clone held it, or as its commits give it. Null if it has neither. */
async function sidesOf(
  open: OpenReview,
  now: Sides | null,
  fingerprint: string,
): Promise<Sides | null> {
  const { repo, id, code, review } = open;
  if (now && fingerprint === code.fingerprint) return now;
  const held = await new HeldVersions(repo, id).get(fingerprint);
  if (held) return held;
  const versions = eventsOf(review?.events ?? [], "version");
  const {
    base = null,
    head,
    untrackedOnly,
  } = versions.findLast((it) => it.fingerprint === fingerprint) ?? {};
  if (!head || !(await hasCommit(repo, head)) || (base && !(await hasCommit(repo, base))))
    return null;
  const files = new Snapshot(repo, head);
  // Another clone's untracked files are left out, so any that were committed since show as new.
  const isWhole = untrackedOnly || (await compare(repo, base, files)).fingerprint === fingerprint;
  return isWhole ? { old: new Snapshot(repo, base), new: files } : null;
}
