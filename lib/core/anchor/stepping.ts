import { type Anchor, placed, type Placement } from "./anchor.ts";
import { compare } from "./outcome.ts";

/** How like the original the text at a stepped place must be: more of it is the same than is not. */
const LEAST_SIMILARITY = 0.5;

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
  const isBetter = evidence.score >= LEAST_SIMILARITY && evidence.score > toBeat;
  return isBetter ? placed(anchor, stepped.current, text !== anchor.text, evidence) : direct;
}
