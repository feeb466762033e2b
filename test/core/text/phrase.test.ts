import { test } from "uvu";
import * as assert from "uvu/assert";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { asReviewError, ReviewError } from "../../../lib/core/error.ts";
import { action, option, phrase, spell } from "../../../lib/core/text/phrase.ts";
import { GROUPS } from "../../../lib/frontends/cli/commands/groups.ts";
import { dashed } from "../../../lib/frontends/cli/parse.ts";
import { TOOL_TERMS } from "../../../lib/frontends/mcp/refusal.ts";
import { PROJECT } from "../../support/needs.ts";

const commands = GROUPS.flatMap((group) => group.commands);
const flags = commands.flatMap(({ options }) =>
  Object.entries(options).flatMap(([name, { alias }]) => [
    `--${name}`,
    ...[alias ?? []].flat().map(dashed),
  ]),
);

/** The code below the front ends, without its comments. */
const sources = ["core", "formats", "io", "engine", "actions"].flatMap((layer) =>
  readdirSync(join(PROJECT, "lib", layer), { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".ts"))
    .map((file) => [
      `${layer}/${file}`,
      readFileSync(join(PROJECT, "lib", layer, file), "utf8").replace(
        /\/\*\*[^]*?\*\/|^ *\/\/.*/gm,
        "",
      ),
    ]),
);

test("one hint reads in each front end's terms", () => {
  const hint = phrase`raise ${option("maxBytes")}, see ${action("context")} or ${action("start", option("fresh"))}`;
  const error = new ReviewError("usage", "too much", { hint }).alsoHint("or not");
  assert.is(
    error.hint,
    "raise --max-bytes, see `git review context` or `git review start --new`; or not",
  );
  assert.is(
    error.spelled(TOOL_TERMS).hint,
    "raise maxBytes, see get_context or `git review start --new`; or not",
  );
});

test("whatever is thrown becomes an error with a code", () => {
  const thrown = [
    new ReviewError("timeout", "late"),
    Object.assign(new Error("full"), { syscall: "write" }),
    "odd",
  ];
  assert.equal(
    thrown.map((it) => asReviewError(it).code),
    ["timeout", "write_failed", "internal"],
  );
});

test("every action and option that a hint mentions is one of the command line's", () => {
  const mentioned = (kind) =>
    sources
      .flatMap(([, code]) => [...code.matchAll(new RegExp(`\\b${kind}\\("([\\w-]+)"`, "g"))])
      .map(([, name]) => name);
  assert.ok(mentioned("action").length > 20 && mentioned("option").length > 20);
  assert.equal(
    mentioned("action").filter((name) => !commands.some((it) => it.name === name)),
    [],
  );
  assert.equal(
    mentioned("option").filter((name) => !flags.includes(spell(phrase`${option(name)}`))),
    [],
  );
});

test("below the front ends, no sentence spells out a command or a flag", () => {
  const spelled = /`git review \w.*|\b(?:pass|with|out|use|or|raise|give) --[a-z].*/g;
  const found = sources
    .filter(([file]) => file !== "actions/schema.ts")
    .flatMap(([file, code]) => (code.match(spelled) ?? []).map((text) => `${file}: ${text}`));
  assert.equal(found, []);
});

test.run();
