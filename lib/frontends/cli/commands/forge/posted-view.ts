import type { Posted, PostStep } from "../../../../core/forge/results.ts";
import { plural, shortId } from "../../../../core/text/wording.ts";
import { type Look, placeLabel } from "../../../terminal/look.ts";
import { safeLine, table } from "../../../terminal/text.ts";

const LEVELS = { line: "", file: "on the file", general: "as a general comment" };

export function drawPosted(
  { steps, dryRun, unchanged, pullRequest }: Posted,
  look: Look,
): string[] {
  const url = safeLine(pullRequest.url);
  const count = steps.filter(({ status }) => status === "done" || status === "planned").length;
  const already = unchanged > 0 ? ` (${plural(unchanged, "comment")} there already)` : "";
  const failed = steps.some(({ status }) => status === "failed");
  const outcome =
    count === 0
      ? `${failed ? "Posted nothing" : "Nothing to post"} to ${url}`
      : `${dryRun ? "Would post" : "Posted"} ${plural(count, "item")} to ${url}`;
  const rows = table(steps.map((step) => cells(step, look)));
  const lines = steps.flatMap((step, at) => [
    rows[at] ?? "",
    ...reasons(step).map((reason) => `    ${look.paint.faint(safeLine(reason))}`),
  ]);
  return [...lines, outcome + already];
}

function cells({ action, status, note, place, location }: PostStep, look: Look): string[] {
  const { paint } = look;
  const outcome = {
    failed: paint.bad("failed"),
    skipped: paint.caution("skipped"),
    done: "",
    planned: "",
  }[status];
  return [
    action,
    note === null ? "" : paint.id(shortId(note)),
    place ? paint.place(placeLabel(look, place)) : "",
    outcome || (place && location ? LEVELS[location] : ""),
  ];
}

/** What to say of one step. The cause of a failure is said once, at the end. */
function reasons({ status, message, fallbackReasons }: PostStep): string[] {
  const said = fallbackReasons.map((reason) => reason.replace(/^\w+ placement rejected: /, ""));
  return [...new Set(status === "skipped" && message ? [...said, message] : said)];
}
