// The commands behind code actions and lenses. An editor hands their one argument back as it got it.
import type { Command } from "vscode-languageserver";
import * as z from "zod/mini";
import { LineNumber } from "../../core/anchor/anchor.ts";
import { Decision, Id } from "../../core/review/event.ts";

/** The file that the command was offered in. */
const uri = z.string();
const lines = z.object({ start: LineNumber, end: LineNumber });
/** `revision` is that of the thread as the user saw it. */
const thread = { uri, note: Id, revision: z.int() };

export const ARGUMENTS = {
  add: z.object({ uri, lines, suggests: z.optional(z.boolean()) }),
  reply: z.object({ uri, note: Id }),
  decide: z.object({ ...thread, decision: Decision }),
  /** Follows the edit that applies a suggestion. `found` is how often its lines stood in the file before. */
  applied: z.object({
    ...thread,
    old: z.object({ lines: z.array(z.string()), found: z.int() }),
    new: z.object({ lines: z.array(z.string()), found: z.int() }),
  }),
  moveDraft: z.object({ uri, lines, draft: z.string() }),
};

export type CommandName = keyof typeof ARGUMENTS;
export type Argument<Name extends CommandName> = z.infer<(typeof ARGUMENTS)[Name]>;

export const PREFIX = "git-review.";

export function commandFor<Name extends CommandName>(
  title: string,
  name: Name,
  argument: Argument<Name>,
): Command {
  return { title, command: PREFIX + name, arguments: [argument] };
}
