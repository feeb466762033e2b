import type { ChangedFile } from "../../../core/changeset/changeset.ts";
import { carryOver } from "../../../core/forge/carry-over.ts";
import type { ForgeDiff, Remark, Spot } from "../../../core/forge/model.ts";
import { levelOf, rejection, routeTo, wholeFile } from "../../../core/forge/route.ts";
import { ForgeError } from "../../../io/forge/forge.ts";
import { type Finding, findingParts } from "../vette-links.ts";
import type { Courier } from "./send-once.ts";

interface Errand {
  courier: Courier;
  reviewed: string;
  head: string;
  diff(): Promise<ForgeDiff>;
  /** What the head changes of the reviewed commit. Null if this clone lacks one of them. */
  changesSince(): Promise<ChangedFile[] | null>;
}

/**
 * Posts on the line, else on the file, else on the whole, and adds to `reasons` why it fell back.
 * Where the reviewed commit is refused, each is tried again on the head.
 */
export async function deliverFinding(
  errand: Errand,
  finding: Finding,
  reasons: string[],
): Promise<{ remark: Remark; spot: Spot | null }> {
  const { courier, reviewed, head } = errand;
  const { place } = finding;
  const parts = (spot: Spot | null) => findingParts(finding, spot);
  if (place && reviewed === head) {
    const route = routeTo(place, head, await errand.diff());
    reasons.push(...route.reasons);
    return courier.deliver({ ...route, reasons }, parts);
  }
  const offer = (spot: Spot) => courier.offer(spot, courier.body(parts(spot), reasons));
  const places = place ? (place.start === null ? [place] : [place, wholeFile(place)]) : [];
  for (const spot of places.map((it) => ({ ...it, commit: reviewed }))) {
    const level = levelOf(spot);
    const first = await offer(spot);
    if (!(first instanceof ForgeError)) return { remark: first, spot };
    const again = await spotInHead(errand, spot);
    const second = again ? await offer(again) : first;
    if (!(second instanceof ForgeError)) {
      const retried = `retried on ${head} after the reviewed commit was rejected`;
      reasons.push(`${level} placement ${retried}: ${first.message}`);
      return { remark: second, spot: again };
    }
    reasons.push(rejection(level, second.message));
  }
  return courier.deliver({ spots: [], reasons }, parts);
}

/** A line's old number would be a guess, so one that cannot be followed has no spot. */
async function spotInHead(errand: Errand, spot: Spot): Promise<Spot | null> {
  const changes = (await errand.changesSince()) ?? (spot.start === null ? [] : null);
  const place = changes && carryOver(spot, changes);
  const [best] = place ? routeTo(place, errand.head, await errand.diff()).spots : [];
  return best && levelOf(best) === levelOf(spot) ? best : null;
}
