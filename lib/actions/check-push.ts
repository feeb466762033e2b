import * as z from "zod/mini";
import { ReviewError } from "../core/error.ts";
import { SCHEMA } from "../core/review/view.ts";
import { type Refusal, refusalsOf } from "../engine/gate/push.ts";
import type { RepositoryOptions } from "../engine/options.ts";
import { withStoredHistory } from "../io/git/changes.ts";
import { checkArgument, checkOptions, REPOSITORY_OPTIONS } from "./arguments.ts";

export interface PushChecked {
  schema: typeof SCHEMA;
  ok: boolean;
  refusals: Refusal[];
}

/**
 * What the server's hook does: says whether a push may go ahead.
 * @param updates a line of `OLD NEW REF` for each ref, as git gives a `pre-receive` hook
 */
export async function checkPush(
  updates: string,
  options: RepositoryOptions = {},
): Promise<PushChecked> {
  const lines = checkArgument("updates", z.string(), updates).split("\n").filter(Boolean);
  options = checkOptions(REPOSITORY_OPTIONS, options);
  const push = new Map(lines.map(parseUpdate));
  const refusals = await withStoredHistory(options, (repo) => refusalsOf(repo, push, options));
  return { schema: SCHEMA, ok: refusals.length === 0, refusals };
}

function parseUpdate(line: string): [ref: string, to: string | null] {
  const [, to, ref] = /^[0-9a-f]{40,64} ([0-9a-f]{40,64}) ([^ ]+)$/.exec(line) ?? [];
  if (to && ref) return [ref, /^0+$/.test(to) ? null : to];
  throw new ReviewError("invalid_input", `'${line}' is not of the form OLD NEW REF`);
}
