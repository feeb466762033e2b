import type { Placement } from "../../core/anchor/anchor.ts";
import { createAnchor } from "../../core/anchor/create-anchor.ts";
import { preferred } from "../../core/anchor/stepping.ts";
import { excerptOf, type FileContent } from "../../core/changeset/content.ts";
import { groupBy } from "../../core/collections.ts";
import type { Followed, KnownPlacement } from "../../core/review/placements.ts";
import type { Files } from "../../io/git/snapshot.ts";
import type { ReviewOnCode } from "../open/open-review.ts";
import { AnchorSearch, type AnchorToFind } from "./search.ts";
import { EarlierFiles } from "./written-on.ts";

type Step = AnchorToFind & { followed: Followed };

/**
 * Works out where anchors are in `files`: from the original, and where that leaves doubt, from the
 * last recorded place too.
 * @param now the content at each anchor's own path
 */
export async function followAnchors(
  open: ReviewOnCode,
  files: Files,
  now: ReadonlyMap<string, FileContent>,
  all: readonly Followed[],
): Promise<Map<Followed, KnownPlacement>> {
  const [earlierFiles, search] = [new EarlierFiles(open), new AnchorSearch(open.repo, files)];
  const direct = await search.find(
    all.map((followed) => ({
      followed,
      anchor: followed.anchor,
      writtenOn: () => earlierFiles.ofAnchor(followed),
    })),
    now,
  );
  const placements = new Map([...direct].map(([{ followed }, known]) => [followed, known]));
  const doubtful = all.filter((followed) => !placements.get(followed)?.settled);
  if (doubtful.length === 0) return placements;

  const steps = await lastPlaces(earlierFiles, doubtful);
  const stepped = await search.find(
    steps,
    await files.read(steps.map(({ anchor }) => anchor.path)),
  );
  const contents = await files.read(
    [...stepped.values()].flatMap(({ placement }) => placement.current?.path ?? []),
  );
  for (const [{ followed }, { placement }] of stepped) {
    const known = placements.get(followed);
    if (known)
      known.placement = preferred(
        followed.anchor,
        known.placement,
        placement,
        textAt(placement, contents),
      );
  }
  return placements;
}

/** Anchors at the last recorded places, as far as this clone has those versions and they tell anything new. */
async function lastPlaces(earlierFiles: EarlierFiles, all: readonly Followed[]): Promise<Step[]> {
  const records = all.flatMap((followed) => {
    const { version, known } = earlierFiles.lastRecord(followed) ?? {};
    const place = known?.placement.current;
    return version && place ? { followed, version, place } : [];
  });
  const steps = [
    ...groupBy(records, ({ version, place }) => `${version.id} ${place.side}`).values(),
  ].map(async (group) => {
    const [first] = group;
    const writtenOn = first && (await earlierFiles.ofVersion(first.version, first.place.side));
    if (!writtenOn) return [];
    const contents = await writtenOn.files.read(group.map(({ place }) => place.path));
    return group.flatMap(({ followed, place }) => {
      const content = contents.get(place.path);
      const isNews =
        content && (content.id !== followed.anchor.blob || place.path !== followed.anchor.path);
      const anchor =
        isNews && createAnchor(place, content, { commit: null, hunkFingerprint: null });
      return anchor ? { followed, anchor, writtenOn: () => Promise.resolve(writtenOn) } : [];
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
