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
  const dashed = (names: string) =>
    names
      .split(", ")
      .map((name) => (name.length > 1 ? `--${name}` : `-${name}`))
      .join(", ");
  const sentence = message
    .replace(/^Unknown arguments?: (.*)/, (_, names: string) => `unknown option ${dashed(names)}`)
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
  const byFlag = new Map<string, Option>();
  for (const [name, option] of Object.entries(table)) {
    byFlag.set(`--${name}`, option);
    for (const alias of [option.alias ?? []].flat())
      byFlag.set(alias.length > 1 ? `--${alias}` : `-${alias}`, option);
  }
  const result: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const [word = "", next] = [words[at], words[at + 1]];
    if (word === "--") return [...result, ...words.slice(at)];
    const option = byFlag.get(word);
    const [, flag = "", attached] =
      /^(--[^=]+)=(.*)$/s.exec(word) ?? /^(-[^-])(.+)$/s.exec(word) ?? [];
    if (word === "--no-color") result.push("--color", "never");
    else if (attached !== undefined && byFlag.get(flag)?.value !== undefined)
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
  byFlag: Map<string, Option>,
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
  const extra = operands.includes("...") ? undefined : given[slots.length];
  if (extra !== undefined)
    throw new ReviewError("usage", `unexpected argument '${extra}'`, { hint });
}
