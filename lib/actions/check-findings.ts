import * as z from "zod/mini";
import type { FindingsChecked } from "../core/forge/results.ts";
import { readVette } from "../formats/vette/payload.ts";
import { renderVette } from "../formats/vette/render.ts";
import { checkArgument } from "./arguments.ts";

/** Validates a vette payload and renders its comments. It needs no repository and no network. */
export function checkFindings(payload: string): FindingsChecked {
  const comments = readVette(checkArgument("payload", z.string(), payload)).map(renderVette);
  return { valid: true, count: comments.length, comments };
}
