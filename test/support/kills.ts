import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { PROJECT } from "./needs.ts";

/** Runs `command` in a fresh copy of `repo` for each step at which it can go wrong, and gives each outcome. */
export function* eachStep(repo, kind, command) {
  const NODE_OPTIONS = `--require "${join(PROJECT, "test/support/saboteur.cjs")}"`;
  repo.sh(
    'mkdir ../pristine; for it in repo origin.git; do test ! -e "../$it" || cp -R "../$it" ../pristine; done',
  );
  const home = repo.at("..");
  for (let step = 1; ; step++) {
    home.sh("rm -rf repo origin.git struck; cp -R pristine/. .");
    const outcome = repo.at(".", { NODE_OPTIONS, SABOTAGE: `${kind} ${step}` }).run(command);
    if (!existsSync(join(home.cwd, "struck"))) return;
    repo.sh("git fsck --strict");
    // That a dead writer's lock goes stale is a test of its own, and a slow one.
    rmSync(join(repo.cwd, ".git/review.lock"), { recursive: true, force: true });
    yield outcome;
  }
}

/** Checks each of those copies, and gives their number. */
export function atEveryStep(repo, kind, command, check) {
  let steps = 0;
  for (const outcome of eachStep(repo, kind, command)) {
    check(outcome);
    steps++;
  }
  return steps;
}
