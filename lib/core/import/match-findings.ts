import * as z from "zod/mini";
import type { Anchor, Place } from "../anchor/anchor.ts";
import { lastPlace, type NoteView } from "../review/view.ts";
import { type Finding, isReportFormat, NOTE_FINGERPRINT, type Run } from "./finding.ts";
import { keyOf, Matcher } from "./matcher.ts";

/** What a note keeps of its finding, to know it in the next report. */
export const KeptFinding = z.object({
  tool: z.string(),
  category: z.nullable(z.string()),
  rule: z.nullable(z.string()),
  url: z.nullable(z.string()),
  message: z.string(),
  fingerprints: z.record(z.string(), z.string()),
  sighting: z.string(),
  /** See `Located`. */
  pointsAt: z.optional(z.string()),
  restsOn: z.optional(z.string()),
  /** The source file through which it was found, if that is not its own. */
  target: z.optional(z.string()),
  /** How many characters at each end of the lines its fix leaves alone. */
  margins: z.optional(z.tuple([z.int(), z.int()])),
});
export type KeptFinding = z.infer<typeof KeptFinding>;

export function keptFinding({ foreign }: Pick<NoteView, "foreign">): KeptFinding | undefined {
  if (!foreign || !isReportFormat(foreign.format)) return undefined;
  return KeptFinding.safeParse(foreign.fields).data;
}

/** A run's tool and category as one key. Only a run with the same scope can say that a finding has gone. */
export function scopeOf({ tool, category }: Pick<Run, "tool" | "category">): string {
  return keyOf(tool.toLowerCase(), category);
}

export interface Located {
  run: Run;
  finding: Finding;
  /** An id of this finding in this very report, wherever its lines are by now. */
  sighting: string;
  /** A hash of the text within its columns, which tells the findings of one line apart. */
  pointsAt: string | undefined;
  /** A hash of the text that it and its fix are about. If that has changed under one sighting, the report is old. */
  restsOn: string | undefined;
  anchor: Anchor | null;
}

/** Finds the note that each finding already is, by the strongest evidence first. */
export function matchFindings<Item extends Located>(
  located: readonly Item[],
  notes: readonly NoteView[],
): Matcher<Item, NoteView> {
  const kept = new Map(notes.map((note) => [note, keptFinding(note)]));
  const spot = (place: Place | null | undefined) => [place?.path, place?.start];
  // Of equal notes, the one that was fixed is the one that has gone.
  const isFixed = ({ status }: NoteView) => Number(status === "resolved");
  const inOrder = notes.toSorted((a, b) => isFixed(a) - isFixed(b) || lineOf(a) - lineOf(b));
  const pairing = new Matcher(
    located.toSorted((a, b) => (a.anchor?.start ?? 0) - (b.anchor?.start ?? 0)),
    inOrder,
  )
    .by(
      ({ finding }) => finding.fingerprints[NOTE_FINGERPRINT],
      ({ id }) => id,
    )
    .by(
      // Runs in two directories can give the very same report.
      ({ sighting, anchor }) => keyOf(sighting, anchor?.path),
      (note) =>
        [note.anchor?.origin, lastPlace(note)].map((it) =>
          keyOf(kept.get(note)?.sighting, it?.path),
        ),
    );
  /** Each kind of evidence is read off a finding and off a note in the same way. */
  const by = (
    evidence: (said: Said, place: Anchor | Place | null) => unknown[],
    ours: (anchor: NonNullable<NoteView["anchor"]>) => Anchor | Place | null,
    mayPair?: (item: Item, note: NoteView) => boolean,
  ) =>
    pairing.by(
      ({ run, finding, anchor, pointsAt }) =>
        evidence({ ...finding, pointsAt }, anchor).map((it) =>
          keyOf(scopeOf(run), finding.rule, it),
        ),
      (note) => {
        const said = kept.get(note);
        const place = note.anchor && ours(note.anchor);
        if (!said || (note.anchor && !place)) return [];
        return evidence(said, place).map((it) => keyOf(scopeOf(said), said.rule, it));
      },
      mayPair,
    );
  const now = ({ current }: NonNullable<NoteView["anchor"]>) => current;
  const then = ({ origin }: NonNullable<NoteView["anchor"]>) => origin;
  const prints = ({ fingerprints }: Said) => Object.entries(fingerprints);
  const text = (place: Anchor | Place | null) => place && "text" in place && place.text?.trim();

  by((said, place) => prints(said).map((print) => [print, spot(place)]), now);
  by((said, place) => prints(said).map((print) => [print, place?.path]), then);
  by(({ message, pointsAt }, place) => [[message, pointsAt, spot(place)]], now);
  // A dismissal is of one finding. It does not pass to another that the same rule makes elsewhere.
  const isAlike = ({ finding, pointsAt }: Item, note: NoteView) => {
    const { message = "", pointsAt: earlier = pointsAt } = kept.get(note) ?? {};
    const words = (it: string) => it.replace(/\d+/g, "");
    const isSettled = note.status === "dismissed" || note.status === "accepted-risk";
    return !isSettled || (words(message) === words(finding.message) && earlier === pointsAt);
  };
  const onLine = ({ message }: Said, place: Place | null) => [[message, spot(place)]];
  by(onLine, now, isAlike);
  by(onLine, now);
  by(({ message }, place) => [[message, place?.path, text(place)]], then, isAlike);
  by(prints, then);
  // A message may quote a line number. On code that was edited, another message is another finding.
  by(
    (_, place) => (place?.start ? [spot(place)] : []),
    (anchor) => (anchor.edited ? null : anchor.current),
    isAlike,
  );
  return pairing;
}

type Said = Pick<KeptFinding, "message" | "fingerprints" | "pointsAt">;

function lineOf({ anchor }: NoteView): number {
  return anchor?.current?.start ?? anchor?.origin.start ?? 0;
}
