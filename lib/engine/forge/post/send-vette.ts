import type { ChangedFile } from "../../../core/changeset/changeset.ts";
import { carryOver } from "../../../core/forge/carry-over.ts";
import type { ForgeComment, ForgePlace } from "../../../core/forge/model.ts";
import { type Head, levelOf, rejection, routeTo, wholeFile } from "../../../core/forge/route.ts";
import { ForgeError } from "../../../io/forge/forge.ts";
import { type VettePost, vetteParts } from "../vette-links.ts";
import type { Sender } from "./send-once.ts";

interface VetteRun {
  sender: Sender;
  reviewed: string;
  head: string;
  /** The head with its diff, which is read on first use. */
  readHead(): Promise<Head>;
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
): Promise<{ forgeComment: ForgeComment; target: ForgePlace | null }> {
  const { sender, reviewed, head } = run;
  const { place } = vettePost;
  const parts = (target: ForgePlace | null) => vetteParts(vettePost, target);
  if (place && reviewed === head) {
    const route = routeTo(place, await run.readHead());
    reasons.push(...route.reasons);
    return sender.deliver({ ...route, reasons }, parts);
  }
  const offer = (target: ForgePlace) => sender.offer(target, sender.body(parts(target), reasons));
  const places = place ? (place.start === null ? [place] : [place, wholeFile(place)]) : [];
  for (const target of places.map((it) => ({ ...it, commit: reviewed }))) {
    const level = levelOf(target);
    const first = await offer(target);
    if (!(first instanceof ForgeError)) return { forgeComment: first, target };
    const again = await followToHead(run, target);
    const second = again ? await offer(again) : first;
    if (!(second instanceof ForgeError)) {
      const retried = `retried on ${head} after the reviewed commit was rejected`;
      reasons.push(`${level} placement ${retried}: ${first.message}`);
      return { forgeComment: second, target: again };
    }
    reasons.push(rejection(level, second.message));
  }
  return sender.deliver({ targets: [], reasons }, parts);
}

/**
 * Where a place of the reviewed commit is in the head. Null for a line that cannot be followed, as its old
 * number would be a guess.
 */
async function followToHead(run: VetteRun, target: ForgePlace): Promise<ForgePlace | null> {
  const changes = (await run.changesSince()) ?? (target.start === null ? [] : null);
  const place = changes && carryOver(target, changes);
  const [best] = place ? routeTo(place, await run.readHead()).targets : [];
  return best && levelOf(best) === levelOf(target) ? best : null;
}
