import { eventsOf, fold } from "../../core/review/fold.ts";
import { eventsIn } from "../../core/review/works.ts";
import { hasLine, withErased } from "../../formats/store/stored-review.ts";
import type { Loaded } from "../catalog/load.ts";
import type { OpenReview } from "../open/open-review.ts";
import type { Gate } from "./gate.ts";

/**
 * A review as the gate must see it where signatures count. Anyone can add a withdrawal, a receipt that calls a
 * note a copy, or a start that sets events aside as another branch's. So nothing is left out here, and the
 * rules weigh each withdrawal. What one says of erased events is believed only with a signature.
 */
export async function unhidden(
  gate: Gate,
  loaded: Loaded & Pick<OpenReview, "own">,
): Promise<Loaded> {
  if (!gate.signatures) return loaded;
  const held = loaded.stored.entries.filter(hasLine);
  const withdrawals = eventsOf(eventsIn(held), "withdraw");
  const hiding = [...withdrawals, ...eventsOf(eventsIn(held), "receipt")];
  if (hiding.length === 0 && !loaded.own) return loaded;
  const without = (unwanted: readonly { id: string }[]) => {
    const ids = new Set(unwanted.map(({ id }) => id));
    return held.map((entry) => (ids.has(entry.id) ? { ...entry, event: null } : entry));
  };
  const folded = fold(loaded.stored.id, without(hiding));
  const review = folded && { ...folded, events: [...folded.events, ...withdrawals] };
  const bare = { stored: { ...loaded.stored, entries: held }, review };
  const doubted = await gate.decide((trusts) =>
    withdrawals.filter((it) => it.erased && !trusts(bare, it)),
  );
  return { stored: { ...loaded.stored, entries: withErased(without(doubted)) }, review };
}
