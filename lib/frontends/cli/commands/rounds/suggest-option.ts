import type { Option } from "../../command.ts";
import { exactArgument } from "../../exact-argument.ts";

/** Stands for `--suggest` without a text. No argument can hold it. */
export const IN_EDITOR = "\0";

export const SUGGEST = {
  type: "string",
  value: "TEXT",
  bare: IN_EDITOR,
  coerce: exactArgument,
  describe: "Lines to replace the noted ones; without TEXT, git's editor opens on them",
} as const satisfies Option;
