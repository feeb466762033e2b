import type { Shell } from "../../../actions/completion.ts";
import { command } from "../command.ts";

export const completion = command({
  name: "completion",
  operands: "bash|zsh|fish",
  summary: "Print the script that completes commands in your shell",
  description:
    "Tab then completes commands, flags and their values, notes, reviews, commits and changed files, after `git review`, `git rv`, `git-review` and `git-rv`. It changes nothing in the repository. The script asks the program each time, so a saved copy stays current. Bash needs git's own completion, and zsh needs `compinit` first.",
  examples: [
    "source <(git review completion bash)   # in ~/.bashrc",
    "source <(git review completion zsh)    # in ~/.zshrc",
    "mkdir -p ~/.config/fish/conf.d",
    "git review completion fish > ~/.config/fish/conf.d/git-review.fish",
  ],
  options: {},
  async run({ operands: [shell] }, console) {
    const { readCompletion } = await import("../../../actions/completion.ts");
    console.print(readCompletion(shell as Shell), ({ script }) => [script.trimEnd()]);
  },
});

/** The values of bash's COMP_TYPE under which it lists the replies. */
const LISTING = ["33", "63", "64"];

export const complete = command({
  name: "complete",
  operands: "bash|zsh|fish TEXT",
  summary: "What a shell runs when Tab is pressed, with the line up to the cursor",
  hidden: true,
  options: {
    breaks: { type: "string", value: "TEXT", describe: "Bash's COMP_WORDBREAKS" },
    type: { type: "string", value: "N", describe: "Bash's COMP_TYPE" },
  },
  async run({ operands: [shell, text = ""], breaks, type = "" }, console, commands) {
    const [{ afterProgram, splitLine }, { candidatesFor }, { replies }] = await Promise.all([
      import("../completion/command-line.ts"),
      import("../completion/candidates.ts"),
      import("../completion/replies.ts"),
    ]);
    const line = splitLine(text, breaks);
    const { words, location } = afterProgram(line.finished);
    const candidates = await candidatesFor(commands, words, line.current, location);
    console.write(
      `${replies(shell as Shell, candidates, line, LISTING.includes(type)).join("\n")}\n`,
    );
  },
});
