// vette's findings as comments that can be known again.
import type { Place } from "../../core/anchor/anchor.ts";
import { groupBy } from "../../core/collections.ts";
import { digestOf } from "../../core/digest.ts";
import { believed, type Link, linkSayings, type Receipts } from "../../core/forge/links.ts";
import type { Saying } from "../../core/forge/local-comments.ts";
import type { Marker, Remark, Spot } from "../../core/forge/model.ts";
import { levelOf } from "../../core/forge/route.ts";
import { SEVERITIES } from "../../core/review/event.ts";
import { shortId } from "../../core/text/wording.ts";
import type { BodyParts } from "../../formats/forge/body.ts";
import { placeHeading } from "../../formats/forge/words.ts";
import { VETTE_SEVERITY, vetteCommentOf } from "../../formats/vette/note.ts";
import type { VetteComment } from "../../formats/vette/payload.ts";
import { renderVette, renderVetteNote } from "../../formats/vette/render.ts";
import type { Survey } from "./post/send-once.ts";

export interface Finding {
  text: string;
  /** How it reads if it was imported, and posted as a note. */
  noteText: string;
  /** In the commit that was reviewed. */
  place: Place | null;
  marker: Marker;
}

export function findingOf(comment: VetteComment, commit: string): Finding {
  const { file = null, line = null } = comment;
  const text = renderVette(comment);
  return {
    text,
    noteText: renderVetteNote(comment),
    place: file === null ? null : { path: file, side: "new", start: line, end: line },
    marker: {
      finding: digestOf(file, text).slice(0, 32),
      line: `${line ?? 0}`,
      commit: shortId(commit),
    },
  };
}

/** The finding that a note was imported from, as it was then. */
export function findingBehind({ id, note, wordings }: Saying): Finding | null {
  const given = note.foreign?.fields?.severity;
  const severity = SEVERITIES.find((it) => VETTE_SEVERITY[it] === given);
  if (id !== note.id || !severity) return null;
  const comment = vetteCommentOf({ ...note, body: wordings[0].body, severity });
  const { path, start, commit } = note.origin ?? {};
  return (
    comment &&
    findingOf(
      { ...comment, ...(path && { file: path }), ...(start && { line: start }) },
      commit ?? "unknown",
    )
  );
}

/** Finds each saying among the remarks, be it there as a note or as a payload's finding. */
export function linkAll(
  sayings: ReadonlyMap<string, Saying>,
  remarks: readonly Remark[],
  receipts: Receipts,
  viewer: string | null,
): Map<string, Link> {
  const links = linkSayings(sayings.values(), remarks, receipts, viewer);
  const unlinked = new Map<Finding, Saying>();
  for (const saying of sayings.values()) {
    const finding = !links.has(saying.id) && findingBehind(saying);
    if (finding) unlinked.set(finding, saying);
  }
  const free = remarks.filter(({ marker }) => !sayings.has(marker.id ?? ""));
  const posted = findPosted([...unlinked.keys()], { remarks: free, viewer });
  for (const [finding, { id, wordings }] of unlinked) {
    const remark = posted.get(finding);
    if (!remark) continue;
    const mine = viewer === null ? remark.editedAt === null : remark.login === viewer;
    links.set(id, { remark, version: wordings[0].version, mine });
  }
  return links;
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
export function findPosted(
  findings: readonly Finding[],
  { remarks, viewer }: Pick<Survey, "remarks" | "viewer">,
) {
  const byWords = groupBy(remarks, ({ marker }) => marker.finding);
  const posted = new Map<Finding, Remark>();
  const taken = new Set<Remark>();
  const tests = [
    (ours: Marker, theirs: Marker) => ours.line === theirs.line,
    (ours: Marker, theirs: Marker) => ours.commit !== theirs.commit,
  ];
  for (const test of tests) {
    for (const finding of findings.filter((it) => !posted.has(it))) {
      const { marker, text, noteText } = finding;
      const remark = believed(byWords.get(marker.finding) ?? [], [text, noteText], viewer).find(
        (it) => !taken.has(it) && test(marker, it.marker),
      );
      if (!remark) continue;
      taken.add(remark);
      posted.set(finding, remark);
    }
  }
  return posted;
}
