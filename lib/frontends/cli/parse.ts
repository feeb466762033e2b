import { Parser } from "yargs/helpers";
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
  const usage = (message: string) => new ReviewError("usage", message, { hint });
  const { argv, error } = Parser.detailed(gitStyle(table, words), declare(table));
  const { _: rest, ...given } = argv;
  // The parser's only complaint ends with the name of an option that has no value.
  if (error) throw usage(`${dashed(error.message.split(" ").at(-1) ?? "")} needs a value`);
  const known = optionsByFlag(table);
  const unknown = Object.keys(given).flatMap((name) => {
    const isNegated = table[name]?.value !== undefined && [given[name]].flat().includes(false);
    return isNegated ? `no-${name}` : known.has(dashed(name)) ? [] : name;
  });
  if (unknown.length > 0) throw usage(`unknown option ${unknown.map(dashed).join(", ")}`);
  const args: Record<string, unknown> = {};
  try {
    for (const [name, option] of Object.entries(table))
      if (name in given) args[name] = option.value ? valueOf(option, given[name]) : given[name];
  } catch (refusal) {
    throw refusal instanceof ReviewError && !refusal.hint ? usage(refusal.message) : refusal;
  }
  for (const [name, { choices }] of Object.entries(table)) {
    if (!choices || !(name in args)) continue;
    const wrong = [args[name] as string | string[]].flat().filter((it) => !choices.includes(it));
    const typed = wrong.map((it) => JSON.stringify(it)).join(", ");
    if (typed) throw usage(`--${name} takes one of ${choices.join(", ")}, not ${typed}`);
  }
  const operands = rest.map(String);
  if (!args.help) checkOperands(command, operands, hint);
  return { ...args, operands };
}

function declare(table: OptionTable): Parser.Options {
  const names = (test: (option: Option) => boolean) =>
    Object.entries(table).flatMap(([name, option]) => (test(option) ? name : []));
  return {
    configuration: CONFIGURATION,
    boolean: names(({ type }) => type === "boolean"),
    string: names(({ type }) => type === "string"),
    // No option is one of the parser's arrays, which refuse a value that starts with a dash.
    narg: Object.fromEntries(names(({ value }) => value !== undefined).map((name) => [name, 1])),
    alias: Object.fromEntries(
      Object.entries(table).map(([name, { alias = [] }]) => [name, [alias].flat()]),
    ),
  };
}

/** As in git, the last value given counts. A list of choices may also be joined by commas. */
function valueOf({ array, choices, coerce }: Option, given: string | string[]): unknown {
  const spelled = (it: string) => (choices?.includes(usualWord(it)) ? usualWord(it) : it);
  const values = [given].flat();
  if (array) return choices ? values.flatMap((it) => it.split(",")).map(spelled) : values;
  const last = spelled(values.at(-1) ?? "");
  return coerce ? coerce(last) : last;
}

/** Spells out the forms that git users type and the parser lacks: `-mTEXT`, `--no-color`, an optional value. */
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
