import { test } from "uvu";
import * as assert from "uvu/assert";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { referencePage } from "../lib/frontends/cli/manual.ts";
import { PROJECT } from "./support/needs.ts";
import { emptyRepo } from "./support/sandbox.ts";

test("the command reference is what `npm run reference` makes", () => {
  assert.fixture(readFileSync(join(PROJECT, "docs/commands.md"), "utf8"), referencePage());
});

test("the demo tells its story", () => {
  const output = emptyRepo().sh(`sh "${join(PROJECT, "docs/demo.sh")}"`);
  assert.match(
    output,
    /1 note moved[^]*lib\/cart\.ts:6[^]*Sent 1 reply[^]*until the old carts expire[^]*1 resolved/,
  );
});

test("the lock file names no registry", () => {
  assert.not.match(readFileSync(join(PROJECT, "package-lock.json"), "utf8"), '"resolved"');
});

test.run();
