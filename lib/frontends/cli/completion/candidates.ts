// What may come next on a command line, worked out from the commands' definitions.
import { listNames, type Name, type NameOptions } from "../../../actions/names.ts";
import type { RepositoryLocation } from "../../../io/git/repository.ts";
import type { Command, Option } from "../command.ts";
import { optionsByFlag, optionsOf, splitName } from "../parse.ts";
import { alternativesIn, type Meaning, PLACEHOLDERS } from "./placeholders.ts";

export interface Candidates extends Omit<Meaning, "names"> {
  /** Whole words. Those that start as typed, or if none does, all: a shell may match more loosely. */
  names: Name[];
  /** They are ids or numbers, which mean nothing without their descriptions. */
  opaque?: boolean;
}

/** What the words before the cursor have settled. */
interface Settled {
  /** By an option's long name. A switch has an empty value. */
  given: Map<string, string>;
  operands: string[];
  /** The option whose value comes next. */
  awaiting?: Option | undefined;
  /** After `--`. */
  onlyOperands: boolean;
}

export async function candidatesFor(
  commands: readonly Command[],
  words: readonly string[],
  current: string,
  location: RepositoryLocation,
): Promise<Candidates> {
  const [name, rest] = splitName(commands, words);
  const command = commands.find((it) => it.name === (name ?? "status"));
  const commandNames = commands.flatMap(({ name: word, summary, hidden }) =>
    hidden ? [] : { word, about: summary },
  );
  if (!command) return narrowed(name === "help" && rest.length === 0 ? commandNames : [], current);

  const { given, operands, awaiting, onlyOperands } = settle(command, rest);
  const options: Omit<NameOptions, "start"> = {
    ...location,
    // A partial clone would fetch what it lacks.
    env: { ...location.env, GIT_ALLOW_PROTOCOL: "none" },
    review: given.get("review"),
    commit: given.get("commit"),
    view: (["committed", "staged"] as const).find((view) => given.has(view)),
  };
  const isFlag = !onlyOperands && current.startsWith("-");
  if (awaiting && !(isFlag && awaiting.bare !== undefined))
    return valuesOf(awaiting, "", current, options);
  if (isFlag) {
    const [flag = "", value] = current.split(/=(.*)/s);
    if (value === undefined) return narrowed(flagsOf(command), current);
    const option = optionsByFlag(optionsOf(command)).get(flag)?.[1];
    return option ? valuesOf(option, `${flag}=`, value, options) : { names: [] };
  }
  if (name === undefined) return narrowed(commandNames, current);
  const slots = command.operands?.split(" ") ?? [];
  const slot = slots[operands.length] ?? slots.findLast((it) => it.includes("..."));
  if (slot === undefined) return narrowed(onlyOperands ? [] : flagsOf(command), current);
  const found = await standingFor(slot, current, options);
  return { ...found, names: found.names.filter(({ word }) => !operands.includes(word)) };
}

function settle(command: Command, words: readonly string[]): Settled {
  const byFlag = optionsByFlag(optionsOf(command));
  const settled: Settled = { given: new Map(), operands: [], onlyOperands: false };
  let last = "";
  for (const word of words) {
    const { awaiting, onlyOperands, given, operands } = settled;
    settled.awaiting = undefined;
    const isValue =
      awaiting?.bare === undefined || (awaiting.choices?.includes(word) ?? !/^-/.test(word));
    if (awaiting && isValue) given.set(last, word);
    else if (onlyOperands || !/^-./.test(word)) operands.push(word);
    else if (word === "--") settled.onlyOperands = true;
    else {
      const [flag = "", value] = word.split(/=(.*)/s);
      const [name, option] = byFlag.get(flag) ?? [];
      given.set((last = name ?? flag), value ?? "");
      if (option?.value !== undefined && value === undefined) settled.awaiting = option;
    }
  }
  return settled;
}

function flagsOf(command: Command): Name[] {
  return Object.entries(optionsOf(command)).flatMap(([name, { describe, hidden, negated }]) =>
    hidden ? [] : { word: `--${negated ? "no-" : ""}${name}`, about: describe },
  );
}

/** @param before what precedes the value in its word */
async function valuesOf(
  { choices, array, value = "TEXT" }: Option,
  before: string,
  typed: string,
  options: Omit<NameOptions, "start">,
): Promise<Candidates> {
  const listed = choices && array ? typed.slice(0, typed.lastIndexOf(",") + 1) : "";
  const found = choices
    ? narrowed(
        choices.flatMap((it) => (listed.split(",").includes(it) ? [] : { word: listed + it })),
        typed,
      )
    : await standingFor(value, typed, options);
  return { ...found, names: found.names.map((it) => ({ ...it, word: before + it.word })) };
}

async function standingFor(
  slot: string,
  start: string,
  options: Omit<NameOptions, "start">,
): Promise<Candidates> {
  const alternatives = alternativesIn(slot);
  const meanings = alternatives.flatMap((it) => PLACEHOLDERS[it] ?? []);
  const lists = await Promise.all(
    meanings.map(({ names }) => namesOf(names, { ...options, start })),
  );
  const literal = alternatives.flatMap((word) => (/^[a-z]/.test(word) ? { word } : []));
  const { names } = narrowed([...lists.flat(), ...literal], start);
  const fallback = meanings.find((it) => it.else)?.else;
  return {
    names,
    opaque: names.some(({ word, about }) => about && /^[\da-f]+$/.test(word)),
    ...(names[0]?.word.startsWith(start)
      ? meanings.some((it) => it.unfinished) && { unfinished: true }
      : fallback && { else: fallback }),
  };
}

/** Outside a repository, or where the review cannot be told, there are none. */
async function namesOf(kind: Meaning["names"], options: NameOptions): Promise<Name[]> {
  if (kind !== "schemas") return kind ? listNames(kind, options).catch(() => []) : [];
  const { schemas } = (await import("../../../actions/schema.ts")).listSchemas();
  return schemas.map(({ name, description }) => ({ word: name, about: description }));
}

function narrowed(all: readonly Name[], start: string): Candidates {
  const distinct = [...new Map(all.map((it) => [it.word, it])).values()];
  const matching = distinct.filter(({ word }) => word.startsWith(start));
  return { names: matching.length > 0 ? matching : distinct };
}
