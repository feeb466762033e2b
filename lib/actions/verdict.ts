import { isDeepStrictEqual } from "node:util";
import * as z from "zod/mini";
import { changeId } from "../core/changeset/change-id.ts";
import { Fingerprint, ObjectId } from "../core/changeset/changeset.ts";
import { ReviewError } from "../core/error.ts";
import { Verdict } from "../core/review/event.ts";
import { eventsOf } from "../core/review/fold.ts";
import { checkBody } from "../core/review/note-input.ts";
import { verdictCounts } from "../core/review/permissions.ts";
import { speakerKey } from "../core/review/speaker.ts";
import { ReviewRevision, SCHEMA } from "../core/review/view.ts";
import { action, option, phrase } from "../core/text/phrase.ts";
import { judgedChange } from "../engine/code/change-id.ts";
import { Change } from "../engine/gate/change.ts";
import { requestsElsewhere } from "../engine/gate/check.ts";
import { usualGate } from "../engine/gate/gate.ts";
import { readVerdicts } from "../engine/gate/verdicts.ts";
import { warn } from "../engine/options.ts";
import { writeReview } from "../engine/write/write.ts";
import { checkArgument, checkOptions } from "./arguments.ts";
import { DECIDE_OPTIONS, type DecideOptions } from "./decide.ts";

export const VerdictGiven = z.object({
  schema: z.literal(SCHEMA),
  review: ReviewRevision,
  changed: z.boolean(),
  verdict: Verdict,
  changeId: z.nullable(Fingerprint),
  head: z.nullable(ObjectId),
});
export type VerdictGiven = z.infer<typeof VerdictGiven>;

/** Approves the committed change as it is, or asks for changes. It replaces this writer's earlier verdict. */
export async function giveVerdict(
  verdict: Verdict,
  options: DecideOptions = {},
): Promise<VerdictGiven> {
  checkArgument("verdict", Verdict, verdict);
  options = checkOptions(DECIDE_OPTIONS, options);
  const { body } = options;
  if (body !== undefined) checkBody(body);
  const written = await writeReview(options, { starts: true }, async (transaction) => {
    const { open, stamp } = transaction;
    if (open.code.missing) throw open.code.missing;
    const judged = await judgedChange(open);
    if (verdict === "approve" && judged.changeId === changeId([])) {
      throw new ReviewError("invalid_input", "there is no committed change to approve", {
        hint: phrase`a verdict covers committed work: commit it first, or name a review with ${option("review")}`,
      });
    }
    if (open.code.uncommitted && open.source.kind !== "staged")
      warn(options, "a verdict covers committed work only, and there are uncommitted changes");
    if (!verdictCounts(verdict, stamp))
      warn(
        options,
        phrase`a program's approval is shown, but does not count in ${action("check")}`,
      );
    const gate = await usualGate(open.repo);
    const [change, verdicts, lifts] = await Promise.all([
      Change.of(open)?.record(),
      readVerdicts(open),
      requestsElsewhere(gate, open, stamp),
    ]);
    const { signs } = transaction.permissions;
    if (verdict === "approve" && gate.strict && change?.authors.includes(speakerKey(stamp)))
      warn(
        options,
        "you are an author of this change, so under the policy your approval does not count",
      );
    else if (verdict === "approve" && gate.signatures && !signs)
      warn(options, phrase`under the policy only a signed approval counts; add ${option("sign")}`);
    const last = verdicts.find((it) => speakerKey(it) === speakerKey(stamp));
    const recorded = eventsOf(open.review?.events ?? [], "verdict").find(
      ({ id }) => id === last?.id,
    );
    const stands =
      last?.verdict === verdict &&
      last.state === "standing" &&
      // A request outlasts edits under a policy, and is renewed to be about today's code.
      (!gate.strict || verdict === "approve" || recorded?.change?.files === change?.files) &&
      isDeepStrictEqual(recorded?.change?.authors, change?.authors) &&
      (!signs || last.proof === "verified");
    if (!stands || lifts || (body !== undefined && body !== last.body))
      transaction.append({ type: "verdict", verdict, ...judged, change, lifts, body });
    return judged;
  });
  const { review, changed, result } = written;
  return { schema: SCHEMA, review, changed, verdict, ...result };
}
