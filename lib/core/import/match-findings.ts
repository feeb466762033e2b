import * as z from "zod/mini";
import type { Anchor, Place } from "../anchor/anchor.ts";
import type { NoteView } from "../review/view.ts";
import { type Finding, NOTE_FINGERPRINT, type Run } from "./finding.ts";
import { keyOf, Matcher } from "./matcher.ts";

export const REPORT_FORMATS = ["sarif", "rdjson"];

/** What a note keeps of its finding, to know it in the next report. */
export const KeptFinding = z.object({
  tool: z.string(),
  category: z.nullable(z.string()),
  rule: z.nullable(z.string()),
  url: z.nullable(z.string()),
  message: z.string(),
  fingerprints: z.record(z.string(), z.string()),
  sighting: z.string(),
});
export type KeptFinding = z.infer<typeof KeptFinding>;

export function keptFinding({ foreign }: Pick<NoteView, "foreign">): KeptFinding | undefined {
  if (!foreign || !REPORT_FORMATS.includes(foreign.format)) return undefined;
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
  anchor: Anchor | null;
}

/** Finds the note that each finding already is, by the strongest evidence first. */
export function matchFindings<Item extends Located>(
  located: readonly Item[],
  notes: readonly NoteView[],
): Matcher<Item, NoteView> {
  const kept = new Map(notes.map((note) => [note, keptFinding(note)]));
  const spot = (place: Place | null | undefined) => [place?.path, place?.start];
  const inOrder = notes.toSorted((a, b) => lineOf(a) - lineOf(b));
  const pairing = new Matcher(
    located.toSorted((a, b) => (a.anchor?.start ?? 0) - (b.anchor?.start ?? 0)),
    inOrder,
  )
    .by(
      ({ finding }) => finding.fingerprints[NOTE_FINGERPRINT],
      ({ id }) => id,
    )
    .by(
      ({ sighting }) => sighting,
      (note) => kept.get(note)?.sighting,
    );
  /** Each kind of evidence is read off a finding and off a note in the same way. */
  const by = (
    evidence: (said: Said, place: Anchor | Place | null) => unknown[],
    ours: (anchor: NonNullable<NoteView["anchor"]>) => Anchor | Place | null,
  ) =>
    pairing.by(
      ({ run, finding, anchor }) =>
        evidence(finding, anchor).map((it) => keyOf(scopeOf(run), finding.rule, it)),
      (note) => {
        const said = kept.get(note);
        const place = note.anchor && ours(note.anchor);
        if (!said || (note.anchor && !place)) return [];
        return evidence(said, place).map((it) => keyOf(scopeOf(said), said.rule, it));
      },
    );
  const now = ({ current }: NonNullable<NoteView["anchor"]>) => current;
  const then = ({ origin }: NonNullable<NoteView["anchor"]>) => origin;
  const prints = ({ fingerprints }: Said) => Object.entries(fingerprints);
  const text = (place: Anchor | Place | null) => place && "text" in place && place.text?.trim();

  by((said, place) => prints(said).map((print) => [print, spot(place)]), now);
  by((said, place) => prints(said).map((print) => [print, place?.path]), then);
  by(({ message }, place) => [[message, spot(place)]], now);
  by(({ message }, place) => [[message, place?.path, text(place)]], then);
  by(prints, then);
  // A message may quote a line number. On code that was edited, another message is another finding.
  by(
    (_, place) => (place?.start ? [spot(place)] : []),
    (anchor) => (anchor.edited ? null : anchor.current),
  );
  return pairing;
}

type Said = Pick<Finding, "message" | "fingerprints">;

function lineOf({ anchor }: NoteView): number {
  return anchor?.current?.start ?? anchor?.origin.start ?? 0;
}
