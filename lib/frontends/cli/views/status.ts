import type { ReviewStatus } from "../../../actions/status.ts";
import { unique } from "../../../core/collections.ts";
import type { ReviewView } from "../../../core/review/view.ts";
import { personName } from "../../../core/team/people.ts";
import { eventsLabel, STATUS_LABELS } from "../../../core/text/labels.ts";
import { plural, shortId } from "../../../core/text/wording.ts";
import { countTypes } from "../../../engine/sync/traffic.ts";
import { type Look, pathLabel, speakerLabel } from "../../terminal/look.ts";
import { safeLine, table } from "../../terminal/text.ts";
import { firstLine, notePlace } from "../../terminal/thread.ts";
import { drawVerdict } from "../../terminal/verdict.ts";
import { counted } from "./counts.ts";
import { drawHint, drawNoReview, drawReviewHeading } from "./review.ts";
import { drawStack } from "./stack.ts";

/** The most rows in one list. `--json` has them all. */
const MOST_LISTED = 8;

export function drawStatus(status: ReviewStatus, look: Look): string[] {
  const { review, notes, placements, verdicts, hint } = status;
  if (!review) {
    const others = status.openReviews ?? 0;
    const pointer = `${plural(others, "review is", "reviews are")} open elsewhere. See what awaits you with: git review inbox`;
    return [...drawNoReview(look, hint), ...(others > 0 ? [pointer] : [])];
  }
  const awaited = status.requested.flatMap((it) => (it.answered ? [] : personName(it.person)));
  const { stale, ambiguous } = placements;
  const unplaced = counted({ stale, ambiguous });
  const versions = review.versions.length;
  // What the reader has to do comes first.
  const sections = {
    Landed: status.landed ? [describeLanding(look, review)] : [],
    "For you": describeAwaiting(look, status),
    Files: describeFiles(look, status),
    New: describeNews(look, status),
    Unsent:
      Object.keys(status.toSend).length > 0
        ? [`${eventsLabel(status.toSend)} (git review sync)`]
        : [],
    Unplaced: unplaced ? [`${unplaced} (git review show --state stale,ambiguous)`] : [],
    Asked: awaited.length > 0 ? [safeLine(awaited.join(", "))] : [],
    Verdicts: verdicts.map((verdict) => drawVerdict(look, verdict)),
    Policy:
      status.missing?.length === 0
        ? ["met"]
        : (status.missing ?? []).map((it) => safeLine(it.message)),
    Stack: drawStack(look, status.stack ?? [], review.id),
    Notes: [counted(notes, STATUS_LABELS) || "none"],
    Code: [describeCode(review) + (versions > 1 ? `; ${versions} versions` : "")],
  };
  const rows = Object.entries(sections).flatMap(([label, lines]) =>
    lines.map((line, at) => [at === 0 ? look.paint.faint(label) : "", line]),
  );
  return [...drawReviewHeading(look, review), "", ...table(rows), ...drawHint(look, hint)];
}

export function describeCode({
  base,
  head,
  uncommitted,
}: Pick<ReviewView, "base" | "head" | "uncommitted">): string {
  const commits =
    head === null
      ? "no commit"
      : base === null
        ? `up to ${shortId(head)}`
        : `${shortId(base)}..${shortId(head)}`;
  return uncommitted ? `${commits}, with uncommitted changes` : commits;
}

/** The first few of the rows, and how many more there are. */
export function shortList<Item>(
  look: Look,
  items: readonly Item[],
  row: (item: Item) => string[],
): string[] {
  const more = items.length - MOST_LISTED;
  if (more <= 1) return table(items.map(row));
  return [...table(items.slice(0, MOST_LISTED).map(row)), look.paint.faint(`and ${more} more`)];
}

function describeLanding({ paint }: Look, { id, state }: ReviewView): string {
  return `${paint.good("the change has landed")}${state === "open" ? ` (git review close --review ${id})` : ""}`;
}

function describeFiles(look: Look, { files, own, landed }: ReviewStatus): string[] {
  // Authors need not read their own files, unless they have begun to mark them.
  if (!files || landed || (own && files.viewed.length + files.changed.length === 0)) return [];
  const left = [...files.changed, ...files.unread];
  const total = files.viewed.length + left.length;
  if (total === 0) return [];
  const next = files.changed.length > 0 ? " (git review diff --since viewed)" : "";
  return [
    `${files.viewed.length} of ${total} viewed${left.length > 0 ? `, ${left.length} left to read${next}` : ""}`,
    ...shortList(look, left, (path) => [
      `  ${pathLabel(look, path)}`,
      files.changed.includes(path) ? look.paint.caution("changed since viewed") : "",
    ]),
  ];
}

function describeNews(look: Look, { news }: ReviewStatus): string[] {
  if (news.length === 0) return [];
  const amounts = eventsLabel(countTypes(news.map((event) => ({ event }))));
  const speakers = unique(news.map((event) => speakerLabel(look, event)));
  return [`${amounts} from ${speakers.join(", ")} (git review log)`];
}

function describeAwaiting(look: Look, { awaiting }: ReviewStatus): string[] {
  const { paint } = look;
  const lines = shortList(look, awaiting, ({ note }) => {
    const last = note.replies.at(-1) ?? note;
    return [
      paint.id(shortId(note.id)),
      notePlace(look, note),
      note.proposed
        ? `${paint.agent(`proposed as ${STATUS_LABELS[note.proposed]}`)}: ${firstLine(note.body, 40)}`
        : `${speakerLabel(look, last)}: ${firstLine(last.body, 40)}`,
    ];
  });
  const proposes = awaiting.some(({ reason }) => reason === "proposal");
  return proposes
    ? [...lines, paint.faint("decide a proposal with git review resolve, dismiss or reopen")]
    : lines;
}
