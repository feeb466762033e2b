import { test } from "uvu";
import * as assert from "uvu/assert";
import { add } from "../../../lib/frontends/cli/commands/add.ts";
import { show } from "../../../lib/frontends/cli/commands/show.ts";
import { parseArguments } from "../../../lib/frontends/cli/parse.ts";

function parsed(command, line) {
  try {
    return parseArguments(command, line.split(" "));
  } catch (error) {
    return `${error.code}: ${error.message}`;
  }
}

test("values are kept as typed, under their options' long names", () => {
  assert.equal(parsed(add, "1e3 -mOne -m --two --kind defect --kind QUESTION --revision=07"), {
    message: ["One", "--two"],
    kind: "question",
    revision: 7,
    operands: ["1e3"],
  });
  assert.equal(parsed(show, "--status open,resolved --no-all -- --json"), {
    status: ["open", "resolved"],
    all: false,
    operands: ["--json"],
  });
});

test("a faulty option is named as it was typed", () => {
  const faults = {
    "--zip -z": "unknown option --zip, -z",
    "--no-side": "unknown option --no-side",
    "-m": "-m needs a value",
    "--side left": '--side takes one of old, new, not "left"',
    "--revision x": "--revision takes a whole number, not 'x'",
  };
  for (const [line, message] of Object.entries(faults))
    assert.is(parsed(add, line), `usage: ${message}`);
});

test.run();
