import yargs, { type Argv, type Options } from "yargs";
import { ReviewError } from "../../core/error.ts";
import { usualWord } from "../../core/review/lenient-input.ts";
import type { Command, Option, OptionTable } from "./command.ts";
import { EVERYWHERE } from "./options.ts";

const CONFIGURATION = {
  "nargs-eats-options": true,
  "parse-numbers": false,
  "parse-positional-numbers": false,
  "camel-case-expansion": false,
  "dot-notation": false,
  "greedy-arrays": false,
};

export function optionsOf(command: Command): OptionTable {
  const general = Object.entries(EVERYWHERE).filter(([name]) => !(name in command.options));
  return { ...command.options, ...Object.fromEntries(general) };
}

/** Each option with its long name, by every flag that it answers to. */
export function optionsByFlag(table: OptionTable): Map<string, [name: string, option: Option]> {
  return new Map(
    Object.entries(table).flatMap((entry) =>
      [entry[0], entry[1].alias ?? []].flat().map((name) => [dashed(name), entry] as const),
    ),
  );
}

export function dashed(name: string): string {
  return name.length > 1 ? `--${name}` : `-${name}`;
}

/** The command's name, and all other words. Options may come before it, with their values. */
export function splitName(
  commands: readonly Command[],
  words: readonly string[],
): [string | undefined, readonly string[]] {
  const at = words.findIndex(
    (word, index) => !word.startsWith("-") && !anyTakes(commands, words[index - 1], word),
  );
  return at < 0 ? [undefined, words] : [words[at], words.toSpliced(at, 1)];
}

/** Whether some command takes `word` as the value of `flag`. A value that may be left out is no command's name. */
function anyTakes(commands: readonly Command[], flag: string | undefined, word: string): boolean {
  if (!flag?.startsWith("-")) return false;
  const options = commands.flatMap((it) => optionsByFlag(optionsOf(it)).get(flag)?.[1] ?? []);
  const takesValue = options.some(({ value }) => value !== undefined);
  const needsValue = options.every(({ value, bare }) => value !== undefined && bare === undefined);
  return takesValue && (needsValue || !commands.some((it) => it.name === word));
}

export function parseArguments(
  command: Command,
  words: readonly string[],
): Record<string, unknown> & { operands: string[] } {
  const table: OptionTable = {
    ...optionsOf(command),
    help: { type: "boolean", alias: "h", describe: "" },
  };
  const hint = `see \`git review ${command.name} -h\``;
  const declared = Object.fromEntries(
    Object.entries(table).map(([name, option]) => [name, declare(option)]),
  );
  const { _: rest, ...args } = parser(gitStyle(table, words))
    .fail((message) => fail(message, hint))
    .options(declared)
    .strictOptions()
    .parseSync();
  const operands = rest.map(String);
  if (!args.help) checkOperands(command, operands, hint);
  return { ...args, operands };
}

function parser(words: string[]): Argv {
  return yargs(words)
    .locale("en")
    .help(false)
    .version(false)
    .exitProcess(false)
    .parserConfiguration(CONFIGURATION)
    .showHelpOnFail(false);
}

function fail(message: string, hint: string): never {
  const listed = (names: string) => names.split(", ").map(dashed).join(", ");
  const sentence = message
    .replace(/^Unknown arguments?: (.*)/, (_, names: string) => `unknown option ${listed(names)}`)
    .replace(
      /^Not enough arguments following: (.*)/,
      (_, name: string) => `${dashed(name)} needs a value`,
    )
    .replace(
      /^Invalid values:\s+Argument: (\S+), Given: (.*), Choices: (.*)[^]*/,
      (_, name: string, given: string, choices: string) => {
        return `--${name} takes one of ${choices.replaceAll('"', "")}, not ${given}`;
      },
    );
  throw new ReviewError("usage", sentence, { hint });
}

/** As in git, the last value given counts. A list of choices may also be joined by commas. */
function declare({ value, array, ...option }: Option): Options {
  if (value === undefined) return option;
  const { choices, coerce = (it: unknown) => it } = option;
  const spelled = (it: string) => (choices?.includes(usualWord(it)) ? usualWord(it) : it);
  // Repeats are gathered here, as yargs' own arrays refuse a value that starts with a dash.
  const gather = (given: string | string[]): unknown => {
    const values = [given].flat();
    if (!array) return coerce(values.map(spelled).at(-1));
    return choices ? values.flatMap((it) => it.split(",")).map(spelled) : values;
  };
  return { ...option, nargs: 1, coerce: gather };
}

/** Spells out the forms that git users type and yargs lacks: `-mTEXT`, `--no-color`, an optional value. */
function gitStyle(table: OptionTable, words: readonly string[]): string[] {
  const byFlag = optionsByFlag(table);
  const result: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const [word = "", next] = [words[at], words[at + 1]];
    if (word === "--") return [...result, ...words.slice(at)];
    const option = byFlag.get(word)?.[1];
    const [, flag = "", attached] =
      /^(--[^=]+)=(.*)$/s.exec(word) ?? /^(-[^-])(.+)$/s.exec(word) ?? [];
    if (word === "--no-color") result.push("--color", "never");
    else if (attached !== undefined && byFlag.get(flag)?.[1].value !== undefined)
      result.push(flag, attached);
    else if (option?.value === undefined) result.push(word);
    else if (option.bare !== undefined && !isValueOf(option, next, byFlag))
      result.push(word, option.bare);
    else result.push(word, ...words.slice(++at, at + 1));
  }
  return result;
}

function isValueOf(
  { choices }: Option,
  word: string | undefined,
  byFlag: ReadonlyMap<string, unknown>,
): boolean {
  if (word === undefined) return false;
  const isOption = /^--([a-z][a-z-]*(=|$)|$)/.test(word) || byFlag.has(word);
  return choices ? choices.includes(word) : !isOption;
}

function checkOperands({ name, operands = "" }: Command, given: string[], hint: string): void {
  const slots = operands.split(" ").filter(Boolean);
  const missing = slots.filter((slot) => !slot.startsWith("["))[given.length];
  if (missing)
    throw new ReviewError("usage", `${name} needs ${missing.replace("...", "")}`, { hint });
  for (const [at, slot] of slots.entries()) {
    const choices = /^[a-z|]+$/.test(slot) ? slot.split("|") : undefined;
    if (choices && !choices.includes(given[at] ?? ""))
      throw new ReviewError(
        "usage",
        `${name} takes one of ${choices.join(", ")}, not "${given[at]}"`,
        { hint },
      );
  }
  const extra = operands.includes("...") ? undefined : given[slots.length];
  if (extra !== undefined)
    throw new ReviewError("usage", `unexpected argument '${extra}'`, { hint });
}
