import { test } from "uvu";
import * as assert from "uvu/assert";
import { addNote } from "../../../../lib/actions/add.ts";
import { replyToNote } from "../../../../lib/actions/reply.ts";
import { COMMANDS } from "../../../../lib/frontends/cli/commands/groups.ts";
import { candidatesFor } from "../../../../lib/frontends/cli/completion/candidates.ts";
import { afterProgram, splitLine } from "../../../../lib/frontends/cli/completion/command-line.ts";
import { replies } from "../../../../lib/frontends/cli/completion/replies.ts";
import { repoToComplete } from "../../../support/completion.ts";
import { topicRepo } from "../../../support/sandbox.ts";

const { repo, review, settled, open } = await repoToComplete();

async function reply(shell, text, { at = repo, commands = COMMANDS, isListing = false } = {}) {
  const line = splitLine(text, shell === "bash" ? " \t\n\"'@><=;|&(:" : "");
  const { words, location } = afterProgram(line.finished, at.options);
  const candidates = await candidatesFor(commands, words, line.current, location);
  return replies(shell, candidates, line, isListing);
}

test("a line is split as a shell would, though its last word is unfinished", () => {
  const cases = {
    "a  b ": [["a", "b"], ""],
    "a 'b c' d\\ e": [["a", "b c"], "d e"],
    'a "" "b \\" \\c': [["a", ""], 'b " \\c'],
    "a 'it'\\''s": [["a"], "it's"],
    "a \\\n b": [["a"], "b"],
  };
  for (const [text, wanted] of Object.entries(cases)) {
    const { finished, current } = splitLine(text);
    assert.equal([finished, current], wanted, text);
  }
});

test("commands, flags, choices and names are completed", async () => {
  const cases = {
    "git review res": ["resolve "],
    "git-rv help res": ["resolve "],
    "A=1 /bin/git-review --review topic res": ["resolve "],
    "git review pre-": [],
    "git review nothing --": [],
    "git review add --se": ["--severity "],
    "git review sync --no": ["--no-verify "],
    "git review viewed --un": [],
    "git review add --severity h": ["high "],
    "git review add --severity=h": ["high "],
    "git review show --status open,": ["open,resolved ", "open,dismissed ", "open,accepted-risk "],
    "git review show --color --al": ["--all "],
    "git review completion ": ["bash ", "zsh ", "fish "],
    "git review schema bat": ["batch "],
    "git review resolve ": [`${open} `, `${settled} `],
    [`git review resolve -m 'a b' ${open} `]: [`${settled} `],
    [`git review reply ${open} --ke`]: ["--key "],
    "git review apply ": [`${open} `],
    "git review reply -m ": [],
    "git review resolve --review main ": [],
    "git review show --review t": [`${review} `, "topic "],
    "git review diff --commit ": ["1 ", "2 "],
    "git review diff --since ": ["1 ", "viewed "],
    "git review check --base origin/m": ["origin/main "],
    "git review sync ": ["origin "],
    "git review request author@": ["@example.com "],
    "git review viewed ": ["a.ts ", "docs/my\\ notes.md ", "größe.ts ", "it\\'s\\ \\$5.txt "],
    "git review viewed --commit 1 ": ["a.ts "],
    "git review viewed 'it": ["it'\\''s $5.txt"],
    'git review viewed "it': ["it's \\$5.txt"],
    "git review add docs/my\\ n": ["docs/my\\ notes.md"],
    "git -c a=b -C docs review add ../a": ["../a.ts"],
  };
  for (const [text, wanted] of Object.entries(cases))
    assert.equal((await reply("bash", text)).slice(1), wanted, text);
});

test("a suggestion in a reply is offered by the id that apply takes", async () => {
  const at = topicRepo();
  const { notes } = await addNote({ path: "a.ts", start: 2, body: "How?" }, at.options);
  await replyToNote(notes[0].id, "So:\n```suggestion\nfixed();\n```", at.options);
  const [, ...names] = await reply("bash", "git review apply ", { at });
  assert.is(names.length, 1);
  at.sh(`git review apply ${names[0]}`);
  assert.is(at.read("a.ts").split("\n")[1], "fixed();");
});

test("the shell's own files are offered only where a file fits, and no changed one does", async () => {
  const cases = {
    "add a": "unfinished",
    "add bas": "files",
    "import ": "files",
    "import --root ": "directories",
    "export --output=": "files",
    "resolve x": "words",
  };
  for (const [text, how] of Object.entries(cases))
    assert.is((await reply("bash", `git review ${text}`))[0], how, text);
});

test("a note comes with its first words, and nothing that steers a terminal", async () => {
  const [, fish, second] = await reply("fish", "git review resolve ");
  assert.match(fish, new RegExp(`^${open}\tOff by one: see the \\P{Cc}+loop$`, "u"));
  assert.is(second, `${settled}\t(resolved) Rename this`);
  assert.match((await reply("zsh", "git review resolve "))[1], `${open}:Off by one\\: see`);
  const listed = await reply("bash", "git review edit ", { isListing: true });
  assert.match(
    listed.join("\n"),
    /^described\n\w{8} {2}-- Off by one[^]*^\w{8} {2}-- \(reply\) Is it\?$/m,
  );
});

test("a new command needs nothing but its definition", async () => {
  const options = { mood: { describe: "How", value: "MOOD", choices: ["calm", "cross"] } };
  const commands = [
    ...COMMANDS,
    { name: "nudge", operands: "NOTE", summary: "", options, run: null },
  ];
  const after = async (text) => (await reply("bash", `git rv ${text}`, { commands }))[1];
  assert.equal(await Promise.all(["nu", "nudge --m", "nudge --mood cr", "nudge "].map(after)), [
    "nudge ",
    "--mood ",
    "cross ",
    `${open} `,
  ]);
});

test("completing writes nothing in the repository", async () => {
  repo.prepend("a.ts", 1).write("untracked.ts", "x\n");
  const files = () => repo.sh("ls -lR --full-time .git");
  const before = files();
  for (const text of ["show ", "delete ", "diff --commit ", "add --commit 2 ", "add --staged "])
    assert.ok((await reply("fish", `git review ${text}`)).length > 1, text);
  assert.is(files(), before);
});

test("outside a repository it is silent, and still knows the commands", () => {
  const run = (text) => repo.at("..").run(`git-rv complete -- bash 'git review ${text}'`);
  assert.equal(run("resolve "), { status: 0, stdout: "words\n", stderr: "" });
  assert.is(run("show --js").stdout, "words\n--json \n");
});

test("completion prints a script for the shells that it knows", () => {
  assert.match(repo.at("..").json("completion fish").script, "complete -c git-rv");
  assert.match(repo.run("git review completion csh").stderr, 'one of bash, zsh, fish, not "csh"');
});

test.run();
