import type { Imported } from "../../../actions/import.ts";
import type { AppraiseImported } from "../../../actions/import-appraise.ts";
import { plural } from "../../../core/text/wording.ts";
import type { ImportCounts } from "../../../engine/import/counts.ts";
import type { Look } from "../../terminal/look.ts";

export function drawImported(imported: Imported, { paint }: Look): string[] {
  const { review, format, isDefault } = imported;
  if (review.revision === 0) return ["There was nothing to import"];
  return [
    `Imported ${format === "review" ? "" : `${format} into `}review ${paint.strong(review.id)}: ${tally(imported)}`,
    `Read it: git review show${isDefault ? "" : ` --review ${review.id}`}`,
  ];
}

export function drawAppraiseImported(imported: AppraiseImported): string[] {
  const { reviews, replies, verdicts } = imported;
  return [
    `Imported ${plural(reviews.length, "review")} from git-appraise: ${tally(imported)}`,
    ...(replies + verdicts > 0
      ? [`With them came ${plural(replies, "reply", "replies")} and ${plural(verdicts, "verdict")}`]
      : []),
    "List them: git review list --all",
  ];
}

function tally({ added, updated, unchanged, unplaced, resolved, skipped }: ImportCounts): string {
  const aside = (count: number, what: string) => (count > 0 ? ` (${count} ${what})` : "");
  return [
    `${plural(added, "note")} added${aside(unplaced, "unplaced")}`,
    `${updated} updated${aside(resolved, "no longer reported")}`,
    `${unchanged} unchanged`,
    ...(skipped > 0 ? [`${skipped} left out`] : []),
  ].join(", ");
}
