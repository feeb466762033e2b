import { test } from "uvu";
import * as assert from "uvu/assert";
import { findProgram, testIf } from "../../support/needs.ts";
import { topicRepo } from "../../support/sandbox.ts";
import { PROMPT, withTmux } from "../../support/tmux.ts";

const testWithTmux = testIf(findProgram("tmux") !== undefined, "tmux");
/** `exec` lets a test learn the process's id. */
const START = `sh -c 'echo $$ > ../pid; exec git-review ui'`;

async function start(tmux, line = "git review ui") {
  await tmux.enter(line);
  await tmux.sees("? help");
}

/** The shell is back, with the main screen, the cursor, no mouse, and the line settings of before. */
async function assertRestored(repo, tmux, status) {
  await tmux.enter(`echo "status $?"; stty -g > ../after; echo checked $((1 + 1))`);
  assert.match(await tmux.sees("checked 2"), new RegExp(`status ${status}\\n`));
  assert.is(tmux.ask("#{alternate_on} #{cursor_flag} #{mouse_any_flag} #{wrap_flag}"), "0 1 0 1");
  assert.is(repo.read("../after"), repo.read("../before"));
  await tmux.enter("clear");
}

test("with no terminal it says so, and points to show", () => {
  const { status, stdout, stderr } = topicRepo().run("git review ui");
  assert.equal([status, stdout], [2, ""]);
  assert.match(stderr, /needs a terminal\nhint: `git review show`/);
});

testWithTmux("a whole review", async () => {
  const repo = topicRepo();
  repo.write("../editor", '#!/bin/sh\nprintf "From the editor\\n" > "$1"\n', 0o755);
  repo.sh('git config core.editor "$HOME/editor"');
  await withTmux(repo, {}, async (tmux) => {
    await start(tmux);
    tmux.type("?");
    await tmux.sees("Next, previous hunk");
    tmux.press("Escape");
    await tmux.sees("const ");
    tmux.press("]", "Down", "v", "j", "c");
    await tmux.sees("Note on a.ts:2-3");
    tmux.paste("設計 first\nsecond");
    tmux.press("C-t", "C-s");
    await tmux.sees(/lines 2-3 .*open +low/);

    const [{ id, body }] = repo.notes();
    assert.is(body, "設計 first\nsecond");
    repo.sh(`git review resolve ${id} --provenance agent --producer bot -m Done`);
    await tmux.sees("y confirm");
    tmux.press("r", "C-g");
    await tmux.sees("From the editor");
    tmux.press("C-s", "Y");
    await tmux.sees("Copied 1 open thread");
    assert.match(tmux.run("show-buffer"), /a\.ts:2-3[^]*From the editor/);
    tmux.type("y");
    await tmux.sees("▸ resolved");

    tmux.run("resize-window", "-x", "40", "-y", "12");
    await tmux.sees(/^ branch topic +0 open · 0\/1 viewed\n[^]*\? help\n$/);
    tmux.run("resize-window", "-x", "200", "-y", "40");
    tmux.type("m");
    await tmux.sees("Every file is viewed");
    repo.prepend("a.ts", 1).amend();
    tmux.type("j");
    await tmux.sees("The code has changed. R reloads it.");
    tmux.press("R", "L");
    await tmux.sees(/since your last look[^]*\+ \/\/ header/);
    tmux.press("A", "a", "C-s");
    await tmux.sees("1 approval");
    tmux.type("q");
    await tmux.sees(PROMPT);
  });
  assert.is(repo.notes()[0].status, "resolved");
});

testWithTmux(
  "the terminal is given back after quit, Ctrl-C, Ctrl-Z, a signal and a crash",
  async () => {
    const repo = topicRepo();
    repo.write("../crash.cjs", 'process.on("SIGUSR2", () => { throw new Error("a bug"); });');
    await withTmux(repo, {}, async (tmux) => {
      await tmux.enter("stty -g > ../before");
      await start(tmux);
      tmux.press("C-z");
      await assertRestored(repo, tmux, "\\d+");
      await start(tmux, "fg");
      tmux.type("q");
      await assertRestored(repo, tmux, 0);
      await start(tmux);
      tmux.press("C-c");
      await assertRestored(repo, tmux, 130);
      await start(tmux, START);
      process.kill(Number(repo.read("../pid")), "SIGTERM");
      await assertRestored(repo, tmux, 143);
      await start(tmux, `NODE_OPTIONS='-r ../crash.cjs' ${START}`);
      process.kill(Number(repo.read("../pid")), "SIGUSR2");
      await tmux.sees("error: a bug");
      await assertRestored(repo, tmux, 1);
    });
  },
);

testWithTmux("typed text outlives the terminal, and the program does not", async () => {
  const repo = topicRepo();
  await withTmux(repo, {}, async (tmux) => {
    await start(tmux, START);
    tmux.type("]jcHalf a thought");
    await tmux.sees("Half a thought");
  });
  const ended = `! ps -o stat= -p ${repo.read("../pid").trim()} | grep -qv Z`;
  await withTmux(repo, {}, async (tmux) => {
    await tmux.sees(() => repo.run(ended).status === 0);
    await start(tmux);
    await tmux.sees("1 draft");
    tmux.press("D", "Enter", "!", "C-s");
    await tmux.sees("Added note");
  });
  assert.equal([repo.notes()[0].body, repo.places()], ["Half a thought!", ["exact a.ts:2"]]);
  assert.is(repo.sh("find .git/review-drafts -type f"), "");
});

testWithTmux("NO_COLOR leaves no colour, and a light terminal gets light tints", async () => {
  await withTmux(topicRepo(), { settings: "set -g window-style bg=#ffffff" }, async (tmux) => {
    await start(tmux, "COLORTERM=truecolor NO_COLOR=1 git review ui");
    tmux.type("/amber\r");
    assert.not.match(await tmux.sees("n match", "-e"), "\x1b");
    tmux.type("q");
    await start(tmux, "COLORTERM=truecolor git review ui");
    await tmux.sees("48;2;226;250;232m", "-e");
  });
});

test.run();
