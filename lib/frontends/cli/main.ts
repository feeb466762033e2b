import { asReviewError } from "../../core/error.ts";
import { packageVersion } from "../../io/package-files.ts";
import type { Args, Command, OptionTable } from "./command.ts";
import { COMMANDS, GROUPS } from "./commands/groups.ts";
import { Console } from "./console.ts";
import { parseArguments, splitName } from "./parse.ts";
import { report } from "./report.ts";

/** Runs one command line, and gives its exit status. */
export async function main(words: readonly string[]): Promise<number> {
  const console = new Console(words.includes("--json"));
  keepBlocking(process.stdout, process.stderr);
  // A reader that has seen enough, such as `head`, is no failure.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") process.exitCode = report(error, new Console(false));
  });
  try {
    return (await dispatch(words, console)) ?? 0;
  } catch (error) {
    const [name, rest] = splitName(COMMANDS, words);
    const own = COMMANDS.find((it) => it.name === name)?.report?.(
      asReviewError(error),
      rest,
      console,
    );
    return own ?? report(error, console);
  }
}

/**
 * Node makes a pipe non-blocking. Output would then pile up in memory, and another program that shares the
 * pipe, as after `2>&1`, would fail to write to it.
 */
function keepBlocking(...streams: object[]): void {
  for (const stream of streams as { _handle?: { setBlocking?(blocking: boolean): void } }[])
    stream._handle?.setBlocking?.(true);
}

async function dispatch(words: readonly string[], console: Console): Promise<number | void> {
  const [name, rest] = splitName(COMMANDS, words);
  if (name === "version" || (name === undefined && words.includes("--version"))) {
    return console.print({ version: packageVersion() }, ({ version }) => [`git review ${version}`]);
  }
  if (name === "help")
    return help(
      console,
      rest.find((word) => !word.startsWith("-")),
    );
  const command = await find(name ?? "status");
  const args = parseArguments(command, rest);
  if (args.help) return help(console, name);
  console.json = args.json !== undefined && args.json !== false;
  console.color = args.color as string | undefined;
  return command.run(args as Args<OptionTable>, console, COMMANDS);
}

async function find(name: string): Promise<Command> {
  const command = COMMANDS.find((it) => it.name === name);
  if (command) return command;
  const { unknownCommand } = await import("./unknown-command.ts");
  throw unknownCommand(
    name,
    COMMANDS.filter(({ hidden }) => !hidden).map((it) => it.name),
  );
}

async function help(console: Console, name: string | undefined): Promise<void> {
  const { commandHelp, overview } = await import("./help.ts");
  console.print(
    { help: name === undefined ? overview(GROUPS) : commandHelp(await find(name)) },
    (it) => it.help,
  );
}
