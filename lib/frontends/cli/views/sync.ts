import type { Synced } from "../../../actions/sync.ts";
import { eventsLabel } from "../../../core/text/labels.ts";
import { plural } from "../../../core/text/wording.ts";
import { inShort, type Traffic } from "../../../engine/sync/traffic.ts";
import { safeLine } from "../../terminal/text.ts";

const MOST_FILES_NAMED = 5;

export function drawSync({
  received,
  sent,
  heldBack,
  remote,
  remotes,
  dryRun,
  archived,
  gitNotes,
}: Synced): string[] {
  const [came, went] = dryRun ? ["Would receive", "Would send"] : ["Received", "Sent"];
  const lines = [
    ...inShort(received).map(
      (it) => `${came} ${eventsLabel(it.types)} from ${it.remote} in ${it.reviews}`,
    ),
    ...inShort(sent).flatMap((it) => [
      `${went} ${eventsLabel(it.types)} to ${it.remote} in ${it.reviews}`,
      ...(it.unpushed ? [`  ${disclosure(it)}`] : []),
    ]),
    ...(archived
      ? [`${dryRun ? "Would drop" : "Dropped"} the refs of ${plural(archived, "archived review")}`]
      : []),
    ...(gitNotes?.received ? [`${came} the git notes of closed reviews from ${remote}`] : []),
    ...(gitNotes?.sent ? [`${went} the git notes of closed reviews to ${remote}`] : []),
  ];
  if (lines.length > 0) return lines.map(safeLine);
  if (heldBack.length > 0) return [dryRun ? "Nothing would be sent" : "Nothing was sent"];
  return [safeLine(`Reviews are up to date with ${remotes.join(" and ")}`)];
}

/** What a review tells of a branch that is not pushed. */
export function disclosure({ remote, unpushed }: Pick<Traffic, "remote" | "unpushed">): string {
  const { branch = "", files = [] } = unpushed ?? {};
  const more = files.length - MOST_FILES_NAMED;
  const named = files.slice(0, MOST_FILES_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
  const shown = files.length > 0 ? `its name and the code of ${named}` : "its name";
  return safeLine(`Branch ${branch} is not pushed to ${remote}, and the review discloses ${shown}`);
}
