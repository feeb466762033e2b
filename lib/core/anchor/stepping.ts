import { type Anchor, placed, type Placement } from "./anchor.ts";
import { EDIT_SIMILARITY } from "./match/edits.ts";
import { compare } from "./outcome.ts";

/**
 * Chooses between the placement worked out from the original anchor and that from its last known place.
 * The step is measured against the original text, so that small edits cannot add up to other code.
 * @param text the lines at `stepped.current`
 */
export function preferred(
  anchor: Anchor,
  direct: Placement,
  stepped: Placement,
  text: string | null,
): Placement {
  if (!stepped.current) return direct;
  const evidence =
    anchor.text === null || text === null
      ? { method: "rename", score: 1 }
      : compare(anchor.text, text, "text");
  const toBeat = direct.current ? direct.evidence.score : 0;
  const isBetter = evidence.score >= EDIT_SIMILARITY && evidence.score > toBeat;
  return isBetter ? placed(anchor, stepped.current, text !== anchor.text, evidence) : direct;
}
