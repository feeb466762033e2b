import type { ReviewError } from "../../core/error.ts";
import type { Console } from "./console.ts";

export interface Option {
  type: "boolean" | "string";
  describe: string;
  /** May be given several times. */
  array?: boolean;
  /** Turns the text into the value, or refuses it. */
  coerce?: (text: string) => unknown;
  /** Left out of the help and the manual. */
  hidden?: boolean;
  choices?: readonly string[];
  /** A letter is its short flag. A longer name is an older one or another tool's, which works and is not shown. */
  alias?: string | readonly string[];
  /** A switch that is on unless `--no-NAME` is given, and is shown so. */
  negated?: true;
  /** What the manual calls the value: one of `PLACEHOLDERS`, unless it has choices. An option without one is a switch. */
  value?: string;
  /** The value that the option has when it is given none. */
  bare?: string;
}

export type OptionTable = Record<string, Option>;
export type Args<Table extends OptionTable> = {
  [Name in keyof Table]: ValueOf<Table[Name]> | undefined;
} & { operands: string[] };

type ValueOf<It> = It extends { coerce: (given: never) => infer Value }
  ? Value
  : It extends { array: true }
    ? Single<It>[]
    : Single<It>;
type Single<It> = It extends { choices: readonly (infer Choice)[] }
  ? Choice
  : It extends { type: "boolean" }
    ? boolean
    : string;

/** One command, from which the parser, `-h`, completion, the man page and the reference are all made. */
export interface Command<Table extends OptionTable = OptionTable> {
  name: string;
  /** As in a synopsis: `NOTE [PATH...]`. It decides how many operands are taken, and how they are completed. */
  operands?: string;
  summary: string;
  /** Markdown paragraphs for the manual. */
  description?: string;
  examples?: string[];
  options: Table;
  /** Left out of the help and the manual. */
  hidden?: true;
  /** Loads its action late, calls it and prints the result. Returns the exit status, if not 0. */
  run(args: Args<Table>, console: Console, commands: readonly Command[]): Promise<number | void>;
  /** Prints a failure, of its arguments too, in a form of its own and gives the exit status, or declines. */
  report?(error: ReviewError, words: readonly string[], console: Console): number | undefined;
}

export interface CommandGroup {
  title: string;
  commands: Command[];
}

export function command<const Table extends OptionTable>(definition: Command<Table>): Command {
  return definition as unknown as Command;
}
