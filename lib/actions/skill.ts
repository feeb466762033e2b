import { readFileSync } from "node:fs";
import * as z from "zod/mini";
import { SCHEMA } from "../core/review/view.ts";
import { packageFile } from "../io/package-files.ts";

export const Skill = z.object({ schema: z.literal(SCHEMA), text: z.string() });
export type Skill = z.infer<typeof Skill>;

/** Instructions for a coding agent, as a `SKILL.md`. */
export function readSkill(): Skill {
  const text = readFileSync(packageFile("docs", "skills", "git-review", "SKILL.md"), "utf8");
  return { schema: SCHEMA, text };
}
