import { test } from "uvu";
import * as assert from "uvu/assert";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { chooseProgram } from "../../../lib/frontends/vscode/program.ts";
import { setUpVsCode } from "../../../lib/index.ts";
import { PROJECT } from "../../support/needs.ts";
import { emptyRepo } from "../../support/sandbox.ts";

const VSIX = join(PROJECT, "dist/git-review.vsix");

/** An editor's command that keeps its list of extensions in a file. */
const EDITOR = `#!/bin/sh
case $1 in
  --install-extension) test -f "$2" && echo git-review.git-review > "$0.list" ;;
  --uninstall-extension) : > "$0.list" ;;
  --list-extensions) if [ -f "$0.list" ]; then read -r id < "$0.list"; echo "$id"; fi ;;
esac
`;

/** A home that is no repository, whose PATH has these programs alone. */
function homeWith(programs) {
  const repo = emptyRepo();
  const home = repo.at("..", { PATH: join(repo.env.HOME, "bin") });
  for (const [name, text] of Object.entries(programs)) home.write(`bin/${name}`, text, 0o755);
  return home;
}

const failure = (options) => setUpVsCode(options).catch((error) => error);

test("the command installs into the first editor, names the others, and can remove", () => {
  const home = homeWith({ codium: EDITOR, code: EDITOR });
  const shell = home.at(".", { PATH: `${home.env.PATH}:${emptyRepo().env.PATH}` });
  assert.is(
    shell.transcript("git review setup --vscode").split("\n").slice(1, 3).join("\n"),
    `Installed the extension with ~/bin/code; reload any window that is open
codium is here too: choose it with --editor codium`,
  );
  assert.is(shell.json("setup --vscode --remove").outcome, "removed");
  assert.is(shell.failure("setup --editor code"), "2 usage");
});

test("an editor can be named, by its name or its path", async () => {
  const { options } = homeWith({ code: EDITOR, "my editor": EDITOR });
  const run = async (more) => (await setUpVsCode({ ...options, ...more })).outcome;
  assert.is(await run({ editor: "bin/my editor" }), "installed");
  assert.is(await run({ remove: true }), "unchanged");
  assert.is(await run({ editor: "my editor", remove: true }), "removed");
  assert.match((await failure({ ...options, editor: "nano" })).message, "no program 'nano'");
});

test("without an editor it says how to install by hand, and the extension will find the program", async () => {
  const { options, env } = homeWith({});
  const { message, hint } = await failure(options);
  assert.match(message, /no editor's command on PATH: looked for code, .*codium/);
  assert.match(hint, `"Extensions: Install from VSIX..." in the editor, and choose ${VSIX}`);
  const { command, args } = chooseProgram(undefined, env);
  assert.equal([command, ...args], [process.execPath, join(PROJECT, "bin/git-review")]);
});

test("an editor that fails is reported in its own words, even if it exits with 0", async () => {
  for (const status of [0, 1]) {
    const { options } = homeWith({ code: `#!/bin/sh\necho Too old >&2; exit ${status}\n` });
    assert.match((await failure(options)).message, /: Too old$/);
  }
});

test("the program is the user's choice, else the recorded one, else the one on PATH", () => {
  const home = homeWith({ "git-review": "", chosen: "" });
  const [onPath, chosen] = ["git-review", "chosen"].map((name) => join(home.cwd, "bin", name));
  const record = (it) => home.write(".local/share/git-review/program.json", JSON.stringify(it));
  const choose = (setting?) => chooseProgram(setting, home.env);
  assert.is(choose().command, onPath);
  for (const useless of ["junk", { node: chosen, script: "/gone" }, { node: "a", script: "bin" }]) {
    record(useless);
    assert.is(choose().command, onPath);
  }
  record({ node: "/gone", script: chosen });
  assert.equal([choose().command, choose().env.ELECTRON_RUN_AS_NODE], [process.execPath, "1"]);
  assert.is(choose(chosen).command, chosen);
  assert.throws(() => choose("bin/chosen"), /not the full path/);
  assert.throws(() => chooseProgram("", { HOME: "/gone", PATH: ".:bin" }), /setup --vscode/);
});

test("the packed extension is off in an untrusted workspace, and carries its licences", () => {
  const files = unzipSync(readFileSync(VSIX));
  const read = (name) => strFromU8(files[`extension/${name}`]);
  const { main, capabilities, contributes } = JSON.parse(read("package.json"));
  assert.is(capabilities.untrustedWorkspaces.supported, false);
  assert.is(contributes.configuration.properties["gitReview.program"].scope, "machine");
  assert.match(read(main.slice(2)), "activate");
  assert.match(read("licenses.txt"), /^vscode-languageclient$/m);
});

test.run();
