// vette's findings as comments that can be known again.
import type { Place } from "../../../core/anchor/anchor.ts";
import { groupBy } from "../../../core/collections.ts";
import { digestOf } from "../../../core/digest.ts";
import type { Marker, Remark, Spot } from "../../../core/forge/conversation.ts";
import { believed } from "../../../core/forge/links.ts";
import { levelOf } from "../../../core/forge/route.ts";
import { shortId } from "../../../core/wording.ts";
import type { BodyParts } from "../../../formats/forge/body.ts";
import { placeHeading } from "../../../formats/forge/words.ts";
import type { VetteComment } from "../../../formats/vette/payload.ts";
import { renderVette } from "../../../formats/vette/render.ts";
import type { Survey } from "./courier.ts";

export interface Finding {
  text: string;
  /** In the commit that was reviewed. */
  place: Place | null;
  marker: Marker;
}

export function findingOf(comment: VetteComment, commit: string): Finding {
  const { file = null, line = null } = comment;
  const text = renderVette(comment);
  return {
    text,
    place: file === null ? null : { path: file, side: "new", start: line, end: line },
    marker: {
      finding: digestOf(file, text).slice(0, 32),
      line: `${line ?? 0}`,
      commit: shortId(commit),
    },
  };
}

/** A finding that falls back names its place, as the rendering itself does not. */
export function findingParts({ text, place, marker }: Finding, spot: Spot | null): BodyParts {
  const heading = place && levelOf(spot) !== levelOf(place) ? placeHeading(place) : null;
  return { heading, text, marker };
}

/**
 * The remark that each finding has already. The same words on the same file are the same finding if
 * they are on the same line, or were for another commit, in which that line may have been elsewhere.
 */
export function findPosted(findings: readonly Finding[], { remarks, viewer }: Survey) {
  const byWords = groupBy(remarks, ({ marker }) => marker.finding);
  const posted = new Map<Finding, Remark>();
  const taken = new Set<Remark>();
  const tests = [
    (ours: Marker, theirs: Marker) => ours.line === theirs.line,
    (ours: Marker, theirs: Marker) => ours.commit !== theirs.commit,
  ];
  for (const test of tests) {
    for (const finding of findings.filter((it) => !posted.has(it))) {
      const { marker, text } = finding;
      const remark = believed(byWords.get(marker.finding) ?? [], [text], viewer).find(
        (it) => !taken.has(it) && test(marker, it.marker),
      );
      if (!remark) continue;
      taken.add(remark);
      posted.set(finding, remark);
    }
  }
  return posted;
}
