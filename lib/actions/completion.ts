import { readFileSync } from "node:fs";
import * as z from "zod/mini";
import { SCHEMA } from "../core/review/view.ts";
import { packageFile } from "../io/package-files.ts";
import { checkArgument } from "./arguments.ts";

export const Shell = z.enum(["bash", "zsh", "fish"]);
export type Shell = z.infer<typeof Shell>;

export const Completion = z.object({ schema: z.literal(SCHEMA), shell: Shell, script: z.string() });
export type Completion = z.infer<typeof Completion>;

/** The script that makes a shell complete our commands. It asks the program at each Tab, so it stays current. */
export function readCompletion(shell: Shell): Completion {
  checkArgument("shell", Shell, shell);
  const script = readFileSync(packageFile("hooks", "completion", `git-review.${shell}`), "utf8");
  return { schema: SCHEMA, shell, script };
}
