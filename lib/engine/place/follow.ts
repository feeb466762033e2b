import { createAnchor, type Placement } from "../../core/anchor/anchor.ts";
import { preferred } from "../../core/anchor/stepping.ts";
import { excerptOf, type FileContent } from "../../core/changeset/content.ts";
import { groupBy } from "../../core/collections.ts";
import type { Finding, Followed } from "../../core/review/placements.ts";
import type { Files } from "../../io/git/snapshot.ts";
import type { OpenReview } from "../open/open.ts";
import { Search, type Sought } from "./search.ts";
import { Origins } from "./written-on.ts";

type Step = Sought & { followed: Followed };

/**
 * Works out where anchors are in `files`: from the original, and where that leaves doubt, from the
 * last recorded place too.
 * @param now the content at each anchor's own path
 */
export async function followAnchors(
  open: OpenReview,
  files: Files,
  now: ReadonlyMap<string, FileContent>,
  all: readonly Followed[],
): Promise<Map<Followed, Finding>> {
  const [origins, search] = [new Origins(open), new Search(open.repo, files)];
  const direct = await search.find(
    all.map((followed) => ({
      followed,
      anchor: followed.anchor,
      origin: () => origins.ofAnchor(followed),
    })),
    now,
  );
  const findings = new Map([...direct].map(([{ followed }, finding]) => [followed, finding]));
  const doubtful = all.filter((followed) => !findings.get(followed)?.settled);
  if (doubtful.length === 0) return findings;

  const steps = await lastPlaces(origins, doubtful);
  const stepped = await search.find(
    steps,
    await files.read(steps.map(({ anchor }) => anchor.path)),
  );
  const contents = await files.read(
    [...stepped.values()].flatMap(({ placement }) => placement.current?.path ?? []),
  );
  for (const [{ followed }, { placement }] of stepped) {
    const finding = findings.get(followed);
    if (finding)
      finding.placement = preferred(
        followed.anchor,
        finding.placement,
        placement,
        textAt(placement, contents),
      );
  }
  return findings;
}

/** Anchors at the last recorded places, as far as this clone has those versions and they tell anything new. */
async function lastPlaces(origins: Origins, all: readonly Followed[]): Promise<Step[]> {
  const records = all.flatMap((followed) => {
    const { version, finding } = origins.lastRecord(followed) ?? {};
    const place = finding?.placement.current;
    return version && place ? { followed, version, place } : [];
  });
  const steps = [
    ...groupBy(records, ({ version, place }) => `${version.id} ${place.side}`).values(),
  ].map(async (group) => {
    const [first] = group;
    const origin = first && (await origins.ofVersion(first.version, first.place.side));
    if (!origin) return [];
    const contents = await origin.files.read(group.map(({ place }) => place.path));
    return group.flatMap(({ followed, place }) => {
      const content = contents.get(place.path);
      const isNews =
        content && (content.id !== followed.anchor.blob || place.path !== followed.anchor.path);
      const anchor =
        isNews && createAnchor(place, content, { commit: null, hunkFingerprint: null });
      return anchor ? { followed, anchor, origin: () => Promise.resolve(origin) } : [];
    });
  });
  return (await Promise.all(steps)).flat();
}

function textAt({ current }: Placement, contents: ReadonlyMap<string, FileContent>): string | null {
  const content = current && contents.get(current.path);
  const excerpt =
    content && current.start && current.end ? excerptOf(content, current.start, current.end) : null;
  return excerpt && excerpt.lines.join("\n");
}
