import { table, wrap } from "../terminal/text.ts";
import { indent } from "../terminal/thread.ts";
import type { Command, CommandGroup, Option } from "./command.ts";
import { dashed, optionsOf } from "./parse.ts";

const COLUMNS = 100;

export function synopsis({ name, operands }: Command): string {
  return ["git review", name, "[OPTIONS]", operands].filter(Boolean).join(" ");
}

/** `-m, --message TEXT` */
export function flags(name: string, { alias = [], negated, value, bare }: Option): string {
  const letters = [alias].flat().filter(({ length }) => length === 1);
  const names = [...letters, negated ? `no-${name}` : name].map(dashed);
  return (
    names.join(", ") + (value === undefined ? "" : bare === undefined ? ` ${value}` : ` [${value}]`)
  );
}

export function meaning({ describe, choices }: Option): string {
  return choices ? `${describe}: ${choices.join(", ")}` : describe;
}

export function overview(groups: readonly CommandGroup[]): string[] {
  const shown = groups.map(({ title, commands }) => ({
    title,
    commands: commands.filter(({ hidden }) => !hidden),
  }));
  const widest = Math.max(
    ...shown.flatMap(({ commands }) => commands.map(({ name }) => name.length)),
  );
  return [
    "usage: git review [COMMAND] [OPTIONS]",
    ...shown.flatMap(({ title, commands }) => [
      "",
      title,
      ...commands.map(({ name, summary }) => `  ${name.padEnd(widest)}  ${summary}`),
    ]),
    "",
    "`git review COMMAND -h` lists a command's options; `git review --help` opens the manual.",
  ];
}

export function commandHelp(command: Command): string[] {
  const { summary, description, examples = [] } = command;
  const options = Object.entries(optionsOf(command)).filter(([, { hidden }]) => !hidden);
  return [
    `usage: ${synopsis(command)}`,
    "",
    ...[`${summary}.`, description]
      .filter(Boolean)
      .join("\n\n")
      .split("\n")
      .flatMap((line) => wrap(line, COLUMNS)),
    "",
    ...indent(table(options.map(([name, option]) => [flags(name, option), meaning(option)]))),
    ...(examples.length > 0 ? ["", ...indent(examples)] : []),
  ];
}
