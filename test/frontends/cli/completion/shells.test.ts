// Real shells in a real terminal, each through its completion of git.
import { test } from "uvu";
import { existsSync } from "node:fs";
import { repoToComplete } from "../../../support/completion.ts";
import { findProgram, testIf } from "../../../support/needs.ts";
import { PROMPT, withTmux } from "../../../support/tmux.ts";

const BASH_COMPLETION = "/usr/share/bash-completion/bash_completion";

/**
 * No package has the `_git` for zsh that comes with git, so this calls our function as that does.
 * GIT_ZSH_COMPLETION names a folder with the real one, as `_git`, to try in its place.
 */
const GITS_OWN = `_git() {
  local _ret=1 cur=$words[CURRENT]
  shift words; (( CURRENT-- ))
  words=(git $words)
  () { emulate -L ksh; _git_\${words[1]} }
  (( _ret )) && _default
}`;

const zsh = (before = "") => ({
  program: "zsh",
  start: "zsh -d",
  file: ".zshrc",
  settings: `PS1='${PROMPT} '\n${before}\nautoload -U compinit; compinit -u -D; bindkey -e
    source <(git review completion zsh)`,
});

const { GIT_ZSH_COMPLETION } = process.env;

const SHELLS = {
  bash: {
    program: "bash",
    start: "bash",
    file: ".bashrc",
    settings: `PS1='${PROMPT} '; source ${BASH_COMPLETION}; source <(git review completion bash)`,
  },
  "zsh with its own _git": zsh(),
  "zsh with git's _git": zsh(
    GIT_ZSH_COMPLETION ? `fpath=(${GIT_ZSH_COMPLETION} $fpath)` : GITS_OWN,
  ),
  fish: {
    program: "fish",
    start: "fish",
    file: ".config/fish/config.fish",
    // The folder keeps fish from making completions of every man page, in the background.
    settings: `mkdir -p ~/.local/share/fish/generated_completions
      function fish_prompt; echo '${PROMPT} '; end
      set fish_greeting
      set fish_autosuggestion_enabled 0
      git review completion fish | source`,
  },
};

for (const [name, { program, start, file, settings }] of Object.entries(SHELLS)) {
  const available =
    findProgram("tmux") &&
    findProgram(program) &&
    (program !== "bash" || existsSync(BASH_COMPLETION));
  const needs = `tmux and ${program === "bash" ? "bash-completion" : program}`;

  testIf(available, needs)(`Tab completes in ${name}`, async () => {
    const { repo, review, open, settled } = await repoToComplete();
    repo.at("..").write(file, `${settings}\necho loaded\n`);
    await withTmux(repo, { columns: 160 }, async (tmux) => {
      const tab = (typed, ...keys) => {
        tmux.press("C-e", "C-u", "C-l");
        tmux.type(typed);
        tmux.press("Tab", ...keys);
      };
      /** The % shows where the cursor was left. */
      const completes = (typed, added) => {
        tab(typed, "%");
        return tmux.sees(`${PROMPT} ${typed}${added}%`);
      };
      await tmux.enter(`exec ${start}`);
      await tmux.sees(new RegExp(`loaded\n+${PROMPT}`));

      await completes("git review reso", "lve ");
      await completes("git rv add --sev", "erity ");
      await completes("git-review add --severity h", "igh ");
      await completes("git-rv show --status=dis", "missed ");
      await completes(`git review resolve -m "it's so" ${open.slice(0, 4)}`, `${open.slice(4)} `);
      await completes("git review show --review topic-", `${review.slice("topic-".length)} `);
      await completes("git review viewed docs/m", "y\\ notes.md ");
      await completes(
        "git review viewed 'docs/my n",
        program === "bash" ? "otes.md'" : "otes.md' ",
      );
      await completes("git review viewed grö", "ße.ts ");
      await completes("git review viewed it", "\\'s\\ \\$5.txt ");
      await completes("git review add a.", program === "fish" ? "ts " : "ts");
      await completes("git review add bas", "e.txt ");
      await completes("git review export --output=bas", "e.txt ");
      await completes("git review resolve bas", "");
      if (name !== "zsh with git's _git")
        await completes("git -C docs review viewed my", "\\ notes.md ");

      const list = program === "bash" ? ["Tab"] : [];
      tab("git review resolve ", ...list);
      await tmux.sees(new RegExp(`${open}\\W+Off by one: see[^]*${settled}\\W+resolved\\) Rename`));
      tab("git review diff --commit ", ...list);
      await tmux.sees(/1\W+Add a[^]*2\W+Add the rest/);

      tmux.press("C-e", "C-u");
      tmux.type("cd ..; echo left$HOME");
      tmux.press("Enter");
      await tmux.sees("left/");
      await completes("git review resolve x", "");
      await tmux.sees(new RegExp(`^${PROMPT} git review resolve x%\\s*$`));
    });
  });
}

test.run();
