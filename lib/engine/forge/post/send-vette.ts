import type { ChangedFile } from "../../../core/changeset/changeset.ts";
import { carryOver } from "../../../core/forge/carry-over.ts";
import type { ForgeDiff, ForgeComment, ForgePlace } from "../../../core/forge/model.ts";
import { levelOf, rejection, routeTo, wholeFile } from "../../../core/forge/route.ts";
import { ForgeError } from "../../../io/forge/forge.ts";
import { type VettePost, vetteParts } from "../vette-links.ts";
import type { Sender } from "./send-once.ts";

interface VetteRun {
  sender: Sender;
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
export async function sendVettePost(
  run: VetteRun,
  vettePost: VettePost,
  reasons: string[],
): Promise<{ forgeComment: ForgeComment; spot: ForgePlace | null }> {
  const { sender, reviewed, head } = run;
  const { place } = vettePost;
  const parts = (spot: ForgePlace | null) => vetteParts(vettePost, spot);
  if (place && reviewed === head) {
    const route = routeTo(place, head, await run.diff());
    reasons.push(...route.reasons);
    return sender.deliver({ ...route, reasons }, parts);
  }
  const offer = (spot: ForgePlace) => sender.offer(spot, sender.body(parts(spot), reasons));
  const places = place ? (place.start === null ? [place] : [place, wholeFile(place)]) : [];
  for (const spot of places.map((it) => ({ ...it, commit: reviewed }))) {
    const level = levelOf(spot);
    const first = await offer(spot);
    if (!(first instanceof ForgeError)) return { forgeComment: first, spot };
    const again = await spotInHead(run, spot);
    const second = again ? await offer(again) : first;
    if (!(second instanceof ForgeError)) {
      const retried = `retried on ${head} after the reviewed commit was rejected`;
      reasons.push(`${level} placement ${retried}: ${first.message}`);
      return { forgeComment: second, spot: again };
    }
    reasons.push(rejection(level, second.message));
  }
  return sender.deliver({ spots: [], reasons }, parts);
}

/**
 * Where a place of the reviewed commit is in the head. Null for a line that cannot be followed, as its old
 * number would be a guess.
 */
async function spotInHead(run: VetteRun, spot: ForgePlace): Promise<ForgePlace | null> {
  const changes = (await run.changesSince()) ?? (spot.start === null ? [] : null);
  const place = changes && carryOver(spot, changes);
  const [best] = place ? routeTo(place, run.head, await run.diff()).spots : [];
  return best && levelOf(best) === levelOf(spot) ? best : null;
}
