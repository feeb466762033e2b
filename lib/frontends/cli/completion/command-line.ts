// A command line that is still being typed, as a shell hands it over.
import { homedir } from "node:os";
import { basename, resolve } from "node:path";
import type { RepositoryLocation } from "../../../io/git/repository.ts";

/** The words before the cursor, without their quotes. */
export interface TypedLine {
  finished: string[];
  /** The word at the cursor, which may be empty. */
  current: string;
  /** The quote that is open at the cursor, or empty. */
  quote: string;
  /** How much of `current` lies before that quote, or before the last of `breaks`. Bash replaces only the rest. */
  kept: number;
}

export function splitLine(line: string, breaks = ""): TypedLine {
  const finished: string[] = [];
  let [word, quote, started, broken, opened] = ["", "", false, 0, 0];
  for (let at = 0; at < line.length; at++) {
    const [char = "", next = ""] = [line[at], line[at + 1]];
    if (!quote && /[ \t\n]/.test(char)) {
      if (started) finished.push(word);
      [word, started, broken] = ["", false, 0];
      continue;
    }
    const escapes = char === "\\" && (!quote || (quote === '"' && /["\\$`\n]/.test(next)));
    if (escapes && line[++at] === "\n") continue;
    started = true;
    if (escapes) word += next;
    else if (char === quote) quote = "";
    else if (!quote && /["']/.test(char)) [quote, opened] = [char, word.length];
    else {
      word += char;
      // Bash takes an @ as the start of the next word.
      if (!quote && breaks.includes(char)) broken = word.length - Number(char === "@");
    }
  }
  return { finished, current: word, quote, kept: quote ? opened : broken };
}

const GIT_VARIABLES: Record<string, string> = {
  "--git-dir": "GIT_DIR",
  "--work-tree": "GIT_WORK_TREE",
};

/** Takes `git-review`, or git with its options and our name or an alias, off the front. */
export function afterProgram(
  finished: readonly string[],
  { cwd = process.cwd(), env = process.env }: RepositoryLocation = {},
): { words: string[]; location: RepositoryLocation } {
  const [program = "", ...words] = finished.slice(finished.findIndex((it) => !/^\w+=/.test(it)));
  if (basename(program).startsWith("git-")) return { words, location: { cwd, env } };
  const expanded = (path = "") => path.replace(/^~(?=\/|$)/, () => env.HOME ?? homedir());
  for (let word = words.shift(); word?.startsWith("-"); word = words.shift()) {
    const [flag = "", attached] = word.split(/=(.*)/s);
    const variable = GIT_VARIABLES[flag];
    if (flag === "-C") cwd = resolve(cwd, expanded(words.shift()));
    else if (variable) env = { ...env, [variable]: expanded(attached ?? words.shift()) };
    else if (word === "-c" || word === "--namespace") words.shift();
  }
  return { words, location: { cwd, env } };
}
