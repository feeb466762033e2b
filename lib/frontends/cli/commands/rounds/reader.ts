import type { ReaderOptions } from "../../../../engine/options.ts";
import type { Args, OptionTable } from "../../command.ts";
import type { Console } from "../../console.ts";
import { READING, writeOptions, WRITING } from "../../options.ts";

/** For a command whose answer depends on who asks. */
export const READER = {
  ...READING,
  author: { ...WRITING.author, describe: "Who is reading, if not git's identity" },
} as const satisfies OptionTable;

export function readerOptions(args: Args<typeof READER>, console: Console): ReaderOptions {
  return writeOptions(
    { ...args, revision: undefined, provenance: undefined, producer: undefined },
    console,
  );
}
