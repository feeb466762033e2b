import type { Look } from "../../terminal/look.ts";
import { palette } from "../../terminal/palette.ts";

/** For the terminal's wording of a speaker or a verdict, without its colours. */
export const PLAIN_LOOK: Look = { paint: palette(false), columns: Infinity, now: 0, prefix: "" };
