import * as z from "zod/mini";
import type { Author } from "../../core/review/event.ts";
import type { Speaker } from "../../core/review/speaker.ts";
import { standingApprovals } from "../../core/review/verdicts.ts";
import {
  attentionFor,
  InboxGroup,
  InboxReason,
  type Reader,
  type Situation,
} from "../../core/team/attention.ts";
import { handlesOf, personKey } from "../../core/team/people.ts";
import { readMailmap } from "../../io/git/people.ts";
import type { Repository } from "../../io/git/repository.ts";
import { catalogOf } from "../../io/store/tips.ts";
import { findLandings } from "../catalog/landings.ts";
import { forReviews, loadReview } from "../catalog/load.ts";
import type { TeamSummary } from "../catalog/summaries.ts";
import { judge, stillMissing } from "../gate/check.ts";
import { usualGate } from "../gate/gate.ts";
import { readVerdicts } from "../gate/verdicts.ts";
import type { OpenReview } from "../open/open-review.ts";
import { authorOf, latestFirst, recordedVerdicts, teamReview, TeamReview } from "./listing.ts";
import { mapFew, tryNewest } from "./newest.ts";
import { filesByState } from "./reading.ts";

export const InboxReview = z.extend(TeamReview, {
  yourTurn: z.boolean(),
  group: InboxGroup,
  reasons: z.array(InboxReason),
});
export type InboxReview = z.infer<typeof InboxReview>;

/** Those of the open reviews that the speaker has a part in, by group, and in each the latest first. */
export async function inboxOf(
  repo: Repository,
  speaker: Speaker,
  open: readonly TeamSummary[],
  current: readonly TeamSummary[],
): Promise<InboxReview[]> {
  const all = await Promise.all(
    latestFirst(open).map(async (summary) => {
      const author = await authorOf(repo, summary);
      const { speakers, requested } = summary.parts;
      const people = [author ?? [], speakers, requested.map(({ person }) => person)].flat();
      return { summary, author, people };
    }),
  );
  const usual = await readMailmap(repo, [speaker.author, ...all.flatMap(({ people }) => people)]);
  const reader: Reader = {
    ...speaker,
    handles: [speaker.author, usual(speaker.author)].flatMap(handlesOf),
    keyOf: (person) => personKey(usual(person)),
  };
  const isReader = (person: Author) => reader.keyOf(person) === reader.keyOf(speaker.author);
  const mine = all.filter(
    ({ summary, people }) =>
      people.some(isReader) || summary.parts.mentioned.some((it) => reader.handles.includes(it)),
  );
  const summaries = mine.map(({ summary }) => summary);
  // Those that only an archive holds have nearly all landed, so they are read while git walks the history.
  const archived = summaries
    .map(({ id }) => id)
    .filter((id) => !catalogOf(repo.refs).unarchived.has(id));
  const [landedIds, early] = await Promise.all([
    findLandings(repo, summaries, current),
    forReviews(archived, async (id) => [id, await loadReview(repo, id)] as const).then(
      (it) => new Map(it),
    ),
  ]);
  const found = await mapFew(mine, async ({ summary, author }): Promise<InboxReview[]> => {
    const landed = landedIds.has(summary.id);
    const opened = landed ? null : await tryNewest(repo, summary.id);
    const { review, stored } =
      opened ?? early.get(summary.id) ?? (await loadReview(repo, summary.id));
    if (!review) return [];
    const onCode = opened
      ? await readCode(opened, speaker)
      : { head: null, verdicts: recordedVerdicts(summary), files: null, blockers: [] };
    const own = author !== null && isReader(author);
    const situation = { review, links: stored.entries, own, landed, ...onCode };
    const { group, reasons } = attentionFor(reader, situation);
    const listed = teamReview(summary, { landed, author, verdicts: [...onCode.verdicts] });
    return [{ ...listed, yourTurn: group === "you", group, reasons }];
  });
  return InboxGroup.options.flatMap((name) => found.flat().filter(({ group }) => group === name));
}

async function readCode(
  open: OpenReview,
  reader: Speaker,
): Promise<Pick<Situation, "head" | "verdicts" | "files" | "blockers">> {
  const { head, missing, newer } = open.code;
  const [verdicts, files] = await Promise.all([
    readVerdicts(open),
    missing || newer ? null : filesByState(open, reader),
  ]);
  const isApproved = files !== null && standingApprovals(verdicts).length > 0;
  return {
    head: newer ?? head,
    // A verdict on older code than the review has recorded may not stand.
    verdicts: verdicts.map((it) =>
      newer && it.head !== newer && it.state === "standing" ? { ...it, state: "unknown" } : it,
    ),
    files: files && { unread: files.unread.length, changed: files.changed.length },
    blockers: isApproved ? await blockersOf(open) : [],
  };
}

/** What `check` would say against the change. */
async function blockersOf(open: OpenReview): Promise<string[]> {
  const reasons =
    (await stillMissing(open)) ?? (await judge(await usualGate(open.repo), open)).reasons;
  return reasons.map(({ message }) => message);
}
