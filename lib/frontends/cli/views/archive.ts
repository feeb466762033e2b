import type { Archived } from "../../../actions/archive.ts";
import { plural } from "../../../core/text/wording.ts";
import { safeLine } from "../../terminal/text.ts";

const MOST_NAMED = 5;
/** A dry run is asked for to see what would go. `--json` has every one. */
const MOST_LISTED = 300;
const UPGRADE =
  "Everyone who shares these reviews should upgrade git review: an older release does not see archived ones";

const WHY_SKIPPED = {
  unsent: "with events that are unsent; `git review sync` sends them",
  damaged: "that cannot be read whole; see `git review doctor`",
};

/** The question, and what one should know before answering it. */
export function archiveQuestion(planned: Archived): [question: string, caution: string] {
  return [safeLine(`Archive ${whatAndWhere(planned)}?`), UPGRADE];
}

export function drawArchived(archived: Archived): string[] {
  const { reviews, skipped, dryRun } = archived;
  const list = dryRun ? listed : named;
  const left = Object.entries(WHY_SKIPPED).flatMap(([reason, why]) => {
    const some = skipped.filter((it) => it.reason === reason);
    if (some.length === 0) return [];
    return [
      `${dryRun ? "Would leave" : "Left"} ${plural(some.length, "review")} ${why}`,
      ...list(some),
    ];
  });
  const done = [
    `${dryRun ? "Would archive" : "Archived"} ${whatAndWhere(archived)}`,
    ...list(reviews),
  ];
  const lines =
    reviews.length > 0 ? [...done, ...left, UPGRADE] : ["There is nothing to archive", ...left];
  return lines.map(safeLine);
}

function whatAndWhere({ reviews, refs, remote }: Archived): string {
  const where = remote === null ? "in this repository" : `here and on ${remote}`;
  return `${plural(reviews.length, "review")} with ${plural(refs, "ref")}, ${where}`;
}

function listed(reviews: readonly { id: string }[]): string[] {
  const more = reviews.length - MOST_LISTED;
  const lines = reviews.slice(0, MOST_LISTED).map(({ id }) => `  ${id}`);
  return more > 0 ? [...lines, `  and ${more} more, which --json names`] : lines;
}

function named(reviews: readonly { id: string }[]): string[] {
  const more = reviews.length - MOST_NAMED;
  const ids = reviews.slice(0, MOST_NAMED).map(({ id }) => id);
  return [`  ${ids.join(", ")}${more > 0 ? ` and ${more} more` : ""}`];
}
