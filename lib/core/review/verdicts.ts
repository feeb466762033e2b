import * as z from "zod/mini";
import { ObjectId } from "../changeset/changeset.ts";
import { groupBy } from "../collections.ts";
import { Author, type Event, type EventOf, Id, Provenance, Verdict } from "./event.ts";
import { eventsOf } from "./fold.ts";
import { verdictCounts } from "./permissions.ts";
import { type Linked, seenBy } from "./seen.ts";
import { Proof, speakerKey } from "./speaker.ts";

export type VerdictEvent = EventOf<"verdict">;

/**
 * Why a verdict does not count. `unrecorded` is an approval that does not say which tree it is of, or whose
 * base this clone lacks; `other-base` one of a review that was since put on unreviewed commits; and `landed`
 * one whose change has gone in once already.
 */
export const Discount = z.enum([
  "author",
  "unsigned",
  "unrecorded",
  "other-base",
  "landed",
  "overruled",
]);
export type Discount = z.infer<typeof Discount>;

/** Someone's latest verdict. `unknown` is for a clone that lacks the code to tell whether it stands. */
export const VerdictView = z.object({
  id: Id,
  verdict: Verdict,
  state: z.enum(["standing", "lapsed", "unknown"]),
  discounted: z.optional(Discount),
  author: Author,
  provenance: Provenance,
  proof: z.optional(Proof),
  at: z.string(),
  head: z.nullable(ObjectId),
  body: z.nullable(z.string()),
});
export type VerdictView = z.infer<typeof VerdictView>;

export type Standing = Pick<VerdictView, "state" | "discounted">;

/** The committed work under review. `changeId` is null if this clone cannot work it out. */
export interface Judged {
  changeId: string | null;
  head: string | null;
}

export function verdictView(event: VerdictEvent, standing: Standing): VerdictView {
  const { id, verdict, author, provenance, at, head, body = null } = event;
  return { id, verdict, ...standing, author, provenance, at, head, body };
}

export const isRequest = ({ verdict }: { verdict: Verdict }) => verdict === "request-changes";

/**
 * The verdicts that no later one of their speaker has replaced. Of those that did not see each other, a
 * request for changes outweighs an approval.
 * @param links every event's parents, those of unreadable events too
 * @param trusts whether a verdict is its speaker's own. Any other can take an approval away, and no more.
 */
export function currentVerdicts(
  events: readonly Event[],
  links: readonly Linked[],
  trusts: (verdict: VerdictEvent) => boolean = () => true,
): VerdictEvent[] {
  return [...groupBy(eventsOf(events, "verdict"), speakerKey).values()].flatMap((verdicts) => {
    const replaced = new Set<string>();
    for (const later of verdicts.length > 1 ? verdicts.toReversed() : []) {
      const seen = seenBy(links, [later]);
      const earlier = verdicts.filter((it) => seen.has(it.id) && !replaced.has(it.id));
      if (earlier.length === 0) continue;
      const gone = trusts(later)
        ? [...earlier, ...copiesOf(earlier, later, verdicts)]
        : earlier.filter((it) => isRequest(later) && !isRequest(it));
      for (const { id } of gone) replaced.add(id);
    }
    const current = verdicts.filter(({ id }) => !replaced.has(id));
    return current.some(isRequest) ? current.filter(isRequest) : current;
  });
}

/** The same verdicts as other clones pulled them from a forge. */
function copiesOf(originals: VerdictEvent[], later: VerdictEvent, all: VerdictEvent[]) {
  const keyOf = ({ foreign, head }: VerdictEvent) =>
    foreign?.id && `${foreign.format} ${foreign.id} ${head}`;
  const keys = new Set(originals.map(keyOf).filter((key) => key && key !== keyOf(later)));
  return all.filter((it) => keys.has(keyOf(it)));
}

/** One verdict for each speaker: the one that weighs most, and of equals the last. */
export function onePerSpeaker(views: readonly VerdictView[]): VerdictView[] {
  const weight = (it: VerdictView) =>
    (isRequest(it) && it.state !== "lapsed" ? 4 : 0) +
    (it.state === "standing" ? 2 : 0) +
    (it.discounted ? 0 : 1);
  return [...groupBy(views, speakerKey).values()].map((own) =>
    own.reduce((best, it) => (weight(it) >= weight(best) ? it : best)),
  );
}

/** One verdict for each speaker, the latest, with whether its change id is that of `now`. */
export function latestVerdicts(
  events: readonly Event[],
  now: Judged,
  links: readonly Linked[] = events,
): VerdictView[] {
  return onePerSpeaker(
    currentVerdicts(events, links).map((it) =>
      verdictView(it, { state: stateByChangeId(it, now) }),
    ),
  );
}

/** The approvals that count: people's, on the change as it is. */
export function standingApprovals(verdicts: readonly VerdictView[]): VerdictView[] {
  return verdicts.filter(
    (it) =>
      !isRequest(it) && it.state === "standing" && !it.discounted && verdictCounts(it.verdict, it),
  );
}

/** The requests for changes that block. One that cannot be shown to have lapsed is taken to stand. */
export function standingRequests(verdicts: readonly VerdictView[]): VerdictView[] {
  return verdicts.filter((it) => isRequest(it) && it.state !== "lapsed");
}

/** Whether it is a verdict on no change at all, which is how one is dismissed on a forge. */
export function isDismissal({ changeId, head }: VerdictEvent): boolean {
  return changeId === null && head === null;
}

export function stateByChangeId({ changeId, head }: Judged, now: Judged): VerdictView["state"] {
  if (changeId !== null && now.changeId !== null)
    return changeId === now.changeId ? "standing" : "lapsed";
  if (head !== null && head === now.head) return "standing";
  return now.changeId === null ? "unknown" : "lapsed";
}
