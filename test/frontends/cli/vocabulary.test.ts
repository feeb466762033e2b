// The same thing has the same word and flag everywhere.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { listSchemas } from "../../../lib/actions/schema.ts";
import { groupBy, unique } from "../../../lib/core/collections.ts";
import { option, phrase, spell } from "../../../lib/core/text/phrase.ts";
import { COMMANDS, GROUPS } from "../../../lib/frontends/cli/commands/groups.ts";
import {
  alternativesIn,
  PLACEHOLDERS,
} from "../../../lib/frontends/cli/completion/placeholders.ts";
import { commandHelp, overview } from "../../../lib/frontends/cli/help.ts";
import { namedOnce } from "../../../lib/frontends/cli/options.ts";
import { optionsOf, parseArguments } from "../../../lib/frontends/cli/parse.ts";
import { READING_TOOLS } from "../../../lib/frontends/mcp/reading.ts";
import { WRITING_TOOLS } from "../../../lib/frontends/mcp/writing.ts";

const commands = COMMANDS.filter(({ hidden }) => !hidden);
const named = (name) => commands.find((it) => it.name === name);
const options = commands.flatMap((command) =>
  Object.entries(optionsOf(command)).map(([name, it]) => ({
    ...it,
    name,
    command: command.name,
    letter: [it.alias ?? []].flat().find(({ length }) => length === 1),
  })),
);
const tools = [...READING_TOOLS, ...WRITING_TOOLS];

/** The keys under which `value` is not always the same. */
const varying = (items, key, value) =>
  [...groupBy(items, key)].flatMap(([it, same]) =>
    unique(same.map(value)).length > 1 ? [it] : [],
  );

test("-h starts with the ten commands of daily use, and lists each command once", () => {
  const listed = overview(GROUPS).flatMap((line) => /^ {2}(\S+)/.exec(line)?.[1] ?? []);
  assert.is(
    listed.slice(0, 10).join(" "),
    "status inbox diff web add show reply resolve approve sync",
  );
  assert.is(GROUPS[0].commands.length, 10);
  assert.equal(listed, unique(listed));
});

test("every placeholder is one of the vocabulary, so that it is completed", () => {
  const slots = [
    ...commands.flatMap(({ operands }) => operands?.split(" ") ?? []),
    ...options.flatMap(({ value, choices }) => (choices ? [] : (value ?? []))),
  ];
  const unknown = slots
    .flatMap(alternativesIn)
    .filter((it) => !(it in PLACEHOLDERS || /^[a-z]+$/.test(it)));
  assert.equal(unknown, []);
});

test("a flag has one letter and one kind of value in every command, but for the forms of git and vette", () => {
  const borrowed = ["search limit", "post file", "post json", "start patch", "diff since"];
  const ours = options.filter(({ command, name }) => !borrowed.includes(`${command} ${name}`));
  assert.equal(
    varying(
      ours,
      ({ name }) => name,
      ({ letter, value }) => `${letter} ${value}`,
    ),
    [],
  );
  assert.equal(
    varying(
      ours.filter(({ letter }) => letter),
      ({ letter }) => letter,
      ({ name }) => name,
    ),
    [],
  );
});

test("flags that belong together come together", () => {
  const pairs = [
    ["message", "file"],
    ["committed", "staged"],
    ["committed", "review"],
    ["provenance", "producer"],
    ["provenance", "author"],
    ["provenance", "sign"],
    ["thread-revision", "revision"],
  ];
  const lacking = commands.flatMap(({ name, options: own }) =>
    pairs.flatMap(([one, other]) => (one in own && !(other in own) ? `${name} --${other}` : [])),
  );
  assert.equal(lacking, []);
});

test("an older name works, and is not shown", () => {
  const cases = [
    ["viewed", ["--undo"], "remove", true],
    ["context", ["--file", "a", "--path", "b"], "path", ["a", "b"]],
    ["post", ["--validate"], "dry-run", true],
  ];
  for (const [name, words, today, value] of cases) {
    assert.equal(parseArguments(named(name), words)[today], value);
    assert.not.match(
      commandHelp(named(name))
        .filter((it) => /^ +-/.test(it))
        .join("\n"),
      words[0],
    );
  }
});

test("an operand and a flag that name two things are refused", () => {
  assert.is(namedOnce("review", ["a"], "a"), "a");
  assert.is(namedOnce("review", [], undefined), undefined);
  assert.throws(() => namedOnce("review", ["a"], "b"), /the review is named twice/);
});

test("each command's output has a schema of its name, unless it is a screen or a protocol", () => {
  const schemas = listSchemas().schemas.map(({ name }) => name);
  const lacking = commands.filter(({ name }) => ![...schemas, "ui", "mcp", "lsp"].includes(name));
  assert.equal(lacking, []);
});

test("an MCP input is a flag under the same name, or a part of an operand or of a batch", () => {
  const flags = options.flatMap(({ name, letter }) => [`--${name}`, `-${letter}`]);
  const others = [
    "answers",
    "context",
    "decision",
    "end",
    "fingerprint",
    "location",
    "start",
    "text",
  ];
  const inputs = unique(
    tools.flatMap(({ input }) => Object.keys(input.shape ?? input.def.out.shape)),
  );
  const strange = inputs.filter(
    (it) => !others.includes(it) && !flags.includes(spell(phrase`${option(it)}`)),
  );
  assert.equal(strange, []);
});

test("help and tools keep to the glossary", () => {
  const texts = [...commands.flatMap(commandHelp), ...tools.map(({ description }) => description)];
  const foreign =
    /\b(conversation|discussion|remark|annotation|patch ?set|unresolve|reject|working (tree|copy)|(by|or|number,) a revision)/i;
  assert.equal(
    texts.filter((text) => foreign.test(text)),
    [],
  );
});

test.run();
