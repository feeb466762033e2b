import * as z from "zod/mini";
import { ObjectId } from "../changeset/changeset.ts";
import { Author, type Event, type EventOf, Id, Provenance, Verdict } from "./event.ts";
import { eventsOf } from "./fold.ts";
import { verdictCounts } from "./permissions.ts";
import { speakerKey } from "./speaker.ts";

/** Someone's latest verdict. `unknown` is for a clone that lacks the code to tell whether it stands. */
export const VerdictView = z.object({
  id: Id,
  verdict: Verdict,
  state: z.enum(["standing", "lapsed", "unknown"]),
  author: Author,
  provenance: Provenance,
  at: z.string(),
  head: z.nullable(ObjectId),
  body: z.nullable(z.string()),
});
export type VerdictView = z.infer<typeof VerdictView>;

/** The committed work under review. `changeId` is null if this clone cannot work it out. */
export interface Judged {
  changeId: string | null;
  head: string | null;
}

/** One verdict for each speaker, the latest, with whether it holds for `now`. */
export function latestVerdicts(events: readonly Event[], now: Judged): VerdictView[] {
  const latest = new Map(eventsOf(events, "verdict").map((event) => [speakerKey(event), event]));
  return [...latest.values()].map((event) => {
    const { id, verdict, author, provenance, at, head, body = null } = event;
    return { id, verdict, state: stateOf(event, now), author, provenance, at, head, body };
  });
}

/** The approvals that count: people's, on the change as it is. */
export function standingApprovals(verdicts: readonly VerdictView[]): VerdictView[] {
  return verdicts.filter(
    (it) => it.verdict === "approve" && it.state === "standing" && verdictCounts(it.verdict, it),
  );
}

/** The requests for changes that block. One that cannot be shown to have lapsed is taken to stand. */
export function standingRequests(verdicts: readonly VerdictView[]): VerdictView[] {
  return verdicts.filter((it) => it.verdict === "request-changes" && it.state !== "lapsed");
}

function stateOf({ changeId, head }: EventOf<"verdict">, now: Judged): VerdictView["state"] {
  if (changeId !== null && now.changeId !== null)
    return changeId === now.changeId ? "standing" : "lapsed";
  if (head !== null && head === now.head) return "standing";
  return now.changeId === null ? "unknown" : "lapsed";
}
