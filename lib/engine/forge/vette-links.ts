// vette's findings as comments that can be known again.
import type { Place } from "../../core/anchor/anchor.ts";
import { groupBy } from "../../core/collections.ts";
import { digestOf } from "../../core/digest.ts";
import { believed, type Link, linkComments, type Receipts } from "../../core/forge/links.ts";
import type { LocalComment } from "../../core/forge/local-comments.ts";
import type { Marker, ForgeComment, ForgePlace } from "../../core/forge/model.ts";
import { levelOf } from "../../core/forge/route.ts";
import { SEVERITIES } from "../../core/review/event.ts";
import { shortId } from "../../core/text/wording.ts";
import type { BodyParts } from "../../formats/forge/body.ts";
import { placeHeading } from "../../formats/forge/words.ts";
import { VETTE_SEVERITY, vetteCommentOf } from "../../formats/vette/note.ts";
import type { VetteComment } from "../../formats/vette/payload.ts";
import { renderVette, renderVetteNote } from "../../formats/vette/render.ts";
import type { PullRequestState } from "./pull-request-state.ts";

export interface VettePost {
  text: string;
  /** How it reads if it was imported, and posted as a note. */
  noteText: string;
  /** In the commit that was reviewed. */
  place: Place | null;
  marker: Marker;
}

export function vettePostOf(comment: VetteComment, commit: string): VettePost {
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

/** The vette comment that a note was imported from, as it was then. */
export function vettePostBehind({ id, note, wordings }: LocalComment): VettePost | null {
  const given = note.foreign?.fields?.severity;
  const severity = SEVERITIES.find((it) => VETTE_SEVERITY[it] === given);
  if (id !== note.id || !severity) return null;
  const comment = vetteCommentOf({ ...note, body: wordings[0].body, severity });
  const { path, start, commit } = note.origin ?? {};
  return (
    comment &&
    vettePostOf(
      { ...comment, ...(path && { file: path }), ...(start && { line: start }) },
      commit ?? "unknown",
    )
  );
}

/** Finds each of our comments among the forge's, whether it was posted as a note or from a vette payload. */
export function linkAll(
  localComments: ReadonlyMap<string, LocalComment>,
  forgeComments: readonly ForgeComment[],
  receipts: Receipts,
  viewer: string | null,
): Map<string, Link> {
  const links = linkComments(localComments.values(), forgeComments, receipts, viewer);
  const unlinked = new Map<VettePost, LocalComment>();
  for (const local of localComments.values()) {
    const vettePost = !links.has(local.id) && vettePostBehind(local);
    if (vettePost) unlinked.set(vettePost, local);
  }
  const free = forgeComments.filter(({ marker }) => !localComments.has(marker.id ?? ""));
  const posted = findPosted([...unlinked.keys()], { forgeComments: free, viewer });
  for (const [vettePost, { id, wordings }] of unlinked) {
    const forgeComment = posted.get(vettePost);
    if (!forgeComment) continue;
    const mine = viewer === null ? forgeComment.editedAt === null : forgeComment.login === viewer;
    links.set(id, { forgeComment, version: wordings[0].version, mine });
  }
  return links;
}

/** The body of a vette comment. One that cannot sit on its line gets a heading that names its place. */
export function vetteParts(
  { text, place, marker }: VettePost,
  target: ForgePlace | null,
): BodyParts {
  const heading = place && levelOf(target) !== levelOf(place) ? placeHeading(place) : null;
  return { heading, text, marker };
}

/**
 * The forge comment that each vette comment has already. The same words on the same file are the same
 * comment if they are on the same line, or were for another commit, in which that line may have been
 * elsewhere.
 */
export function findPosted(
  vettePosts: readonly VettePost[],
  { forgeComments, viewer }: Pick<PullRequestState, "forgeComments" | "viewer">,
) {
  const byWords = groupBy(forgeComments, ({ marker }) => marker.finding);
  const posted = new Map<VettePost, ForgeComment>();
  const taken = new Set<ForgeComment>();
  const tests = [
    (ours: Marker, theirs: Marker) => ours.line === theirs.line,
    (ours: Marker, theirs: Marker) => ours.commit !== theirs.commit,
  ];
  for (const test of tests) {
    for (const vettePost of vettePosts.filter((it) => !posted.has(it))) {
      const { marker, text, noteText } = vettePost;
      const forgeComment = believed(
        byWords.get(marker.finding) ?? [],
        [text, noteText],
        viewer,
      ).find((it) => !taken.has(it) && test(marker, it.marker));
      if (!forgeComment) continue;
      taken.add(forgeComment);
      posted.set(vettePost, forgeComment);
    }
  }
  return posted;
}
