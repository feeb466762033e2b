import { test } from "uvu";
import * as assert from "uvu/assert";
import { source, topicRepo } from "../../support/sandbox.ts";

function discussed() {
  const repo = topicRepo();
  repo.sh("git review start --title 'Add the stones'");
  const id = repo.add("a.ts:20-21 --severity high --kind defect", "Off by one");
  repo.sh(
    `git review reply ${id} -m 'Fixed.' --provenance agent --producer helper; git review resolve ${id} --provenance agent`,
  );
  repo.sh(`git review resolve ${repo.add("a.ts:2", "Nit")}`);
  repo.add("a.ts:39", "Gone?");
  repo.add("base.txt:1 --suggest 'const one = 1;'", "Simpler");
  repo.add("", "Looks close");
  repo.write("a.ts", source(30).replace(", 21)", ", 22)")).prepend("a.ts", 2).amend();
  return repo;
}

test("show, status, list and log read as a person would want", () => {
  const expected = `$ git review show
Review topic-0dd893 of branch topic
  Add the stones
4 open, 1 resolved

── Whole review ────────────────────────────────────────────────────────

whole review  <1>
  Author, just now
    Looks close

── a.ts ────────────────────────────────────────────────────────────────

a.ts:4  <2>  resolved  Nit

a.ts:22-23  <3>  resolved? awaiting the reviewer  high defect  moved from lines 20-21, code edited since
    20 │ const slate18 = nectar(cobalt, 18);
    21 │ const amber19 = basalt(fjord, 19);
  > 22 │ const basalt20 = indigo(indigo, 20);
  > 23 │ const cobalt21 = pebble(lagoon, 22);
    24 │ const dune22 = dune(onyx, 22);
    25 │ const ember23 = kelp(reef, 23);
  was:
  - 20 │ const basalt20 = indigo(indigo, 20);
  - 21 │ const cobalt21 = pebble(lagoon, 21);

  Author, just now
    Off by one
  │ Author [agent: helper], just now
  │   Fixed.
  │ Author [agent] proposed to resolve this, just now

a.ts  <4>  unplaced (stale), was line 39
  written on:
    37 │ const slate37 = onyx(cobalt, 37);
    38 │ const amber38 = cobalt(fjord, 38);
  > 39 │ const basalt39 = jasper(indigo, 39);
    40 │ const cobalt40 = quartz(lagoon, 40);

  Author, just now
    Gone?

── base.txt ────────────────────────────────────────────────────────────

base.txt:1  <5>  suggestion
  > 1 │ const nectar1001 = basalt(garnet, 1001);
    2 │ const onyx1002 = indigo(jasper, 1002);
    3 │ const pebble1003 = pebble(marble, 1003);

  Author, just now
    Simpler
  suggests:
  + │ const one = 1;
$ git review
Review topic-0dd893 of branch topic
  Add the stones

For you   <3>  a.ts:22-23  proposed as resolved: Off by one
          decide a proposal with git review resolve, dismiss or reopen
Unplaced  1 stale (git review show --state stale,ambiguous)
Notes     4 open, 1 resolved
Code      <6>..<7>
$ git review list
topic-0dd893  branch topic  Author  4 open, 1 resolved  just now  Add the stones
$ git review log
Review topic-0dd893 of branch topic
  Add the stones

just now  Author started the review of branch topic

Version 1  <6>..<8>  just now
  <8>  Add a
just now  Author added <3> on a.ts:20-21: Off by one
just now  Author [agent: helper] replied to <3>: Fixed.
just now  Author [agent] proposed to resolve <3>
just now  Author added <2> on a.ts:2: Nit
just now  Author resolved <2>
just now  Author added <4> on a.ts:39: Gone?
just now  Author added <5> on base.txt:1: Simpler
just now  Author added <1> on the whole review: Looks close

Now  <6>..<7>, not yet recorded (git review refresh)
`;
  assert.fixture(
    discussed().transcript("git review show", "git review", "git review list", "git review log"),
    expected,
  );
});

test("filters narrow the notes", () => {
  const repo = discussed();
  const bodies = (args) => repo.notes(args).map(({ body }) => body);
  assert.equal(bodies("--severity medium"), ["Off by one"]);
  assert.equal(bodies("--status resolved,dismissed"), ["Nit"]);
  assert.equal(bodies("--state stale --state exact"), ["Gone?", "Simpler"]);
  assert.equal(bodies(`base.txt a.ts:23 ${repo.notes()[4].id}`), [
    "Off by one",
    "Simpler",
    "Looks close",
  ]);
});

test("large output is whole in a pipe, and a closed pipe is no error", () => {
  const repo = topicRepo();
  repo.json(
    "add --batch -",
    Array.from({ length: 500 }, (_, at) => ({
      path: "a.ts",
      start: 1 + (at % 40),
      body: `Note ${at}`,
    })),
  );
  const piped = repo.sh("git review show --json >../file; git review show --json | cat");
  assert.equal([piped, JSON.parse(piped).notes.length], [repo.read("../file"), 500]);
  const { stdout, stderr } = repo.at(".", { GIT_PAGER: "false" }).run("git review show | head -1");
  assert.match(stdout, /^Review topic-\w+ of branch topic\n$/);
  assert.is(stderr, "");
});

test("colour follows git's settings, NO_COLOR and --color", () => {
  const repo = topicRepo();
  repo.add("a.ts:20");
  const coloured = (line) => repo.sh(line).includes("\x1b[");
  const always = "git -c color.ui=always review show";
  const lines = [
    "git review show",
    always,
    `NO_COLOR=1 ${always}`,
    `${always} --no-color`,
    `${always} --json`,
    "git review show --color",
  ];
  assert.equal(lines.map(coloured), [false, true, false, false, false, true]);
});

test("no control sequence or hidden override reaches the terminal", () => {
  const evil = "\x1b]0;owned\x07\x9b2J\u202e\r";
  const repo = topicRepo().write(`evil${evil}.ts`, `${evil}!\n`);
  repo.json("add --batch -", [
    { path: `evil${evil}.ts`, start: 1, body: `a${evil}b`, suggestion: evil },
  ]);
  const output = repo.sh("git review show; git review log; git review show --json");
  assert.not.match(output, /[^\P{Cc}\n]|\u202e/u);
  assert.match(output, "a^[]0;owned^G<U+009B>2J<U+202E>^Mb");
});

test.run();
