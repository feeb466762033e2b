import { diffChars } from "diff";
import { ReviewError } from "../../core/error.ts";

/** What other tools call our commands. */
const OTHER_NAMES: Record<string, string[]> = {
  add: ["comment", "note", "annotate", "suggest"],
  show: ["view", "comments", "notes", "threads"],
  list: ["ls"],
  start: ["new", "create", "open"],
  setup: ["init", "install"],
  sync: ["push", "fetch"],
  delete: ["rm", "remove"],
  approve: ["lgtm"],
  "request-changes": ["reject"],
  reopen: ["unresolve"],
  ui: ["tui"],
};

/** The error for a word that names no command, with what it may have meant. */
export function unknownCommand(word: string, names: readonly string[]): ReviewError {
  const guesses = likelyCommands(word.toLowerCase(), names).map((it) => `\`git review ${it}\``);
  return new ReviewError("usage", `'${word}' is not a git review command`, {
    hint:
      guesses.length > 0
        ? `did you mean ${guesses.join(" or ")}?`
        : "`git review -h` lists the commands",
  });
}

/** The command that has this other name, else those that the word is a slip away from, or the start of. */
export function likelyCommands(word: string, names: readonly string[]): string[] {
  const slipsAllowed = word.length > 7 ? 2 : 1;
  const tests = [
    (name: string) => OTHER_NAMES[name]?.includes(word),
    (name: string) => slips(word, name) <= slipsAllowed,
    (name: string) => word.length > 1 && name.startsWith(word),
  ];
  return tests.map((test) => names.filter(test)).find(({ length }) => length > 0) ?? [];
}

/** How many letters are wrong, missing, extra or swapped. */
function slips(word: string, name: string): number {
  const kept = diffChars(word, name).filter(({ added, removed }) => !added && !removed);
  return (
    Math.max(word.length, name.length) - kept.reduce((sum, { value }) => sum + value.length, 0)
  );
}
