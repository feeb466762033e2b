import { countBy } from "../../core/collections.ts";
import { type Review, STATUSES } from "../../core/review/review.ts";
import { isPerson, type Speaker } from "../../core/review/speaker.ts";
import type { VerdictView } from "../../core/review/verdicts.ts";
import { LABELS } from "../../core/text/labels.ts";
import { plural } from "../../core/text/wording.ts";
import { formatAuthor } from "../text/author.ts";

/** Characters that could steer a terminal. They are left out, as git prints a note as it is. */
const UNPRINTABLE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** A review's summary for a git note. Each line stands alone, so notes merge by `cat_sort_uniq`. */
export function closingNote(
  { id, notes }: Review,
  verdicts: readonly VerdictView[],
  closer: Speaker,
): string[] {
  const counts = Object.entries(
    countBy(
      STATUSES,
      notes.map(({ status }) => status),
    ),
  );
  const tally = counts.flatMap(([status, count]) => (count > 0 ? `${count} ${status}` : []));
  const facts = [
    ...verdicts.map((it) => {
      const verdict = LABELS[it.verdict].state;
      return `${verdict} by ${nameOf(it)}${it.state === "standing" ? "" : ", on an earlier version"}`;
    }),
    [`closed by ${nameOf(closer)} with ${plural(notes.length, "note")}`, ...tally].join(", "),
  ];
  return facts.map((fact) => `Review ${id}: ${fact}`.replace(UNPRINTABLE, ""));
}

function nameOf(speaker: Speaker): string {
  return formatAuthor(speaker.author) + (isPerson(speaker) ? "" : ` [${speaker.provenance.kind}]`);
}
