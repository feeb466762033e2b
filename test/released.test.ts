import { test } from "uvu";
import * as assert from "uvu/assert";
import { releasedSurface, surfaceOf } from "./support/surface.ts";

test("every released command, flag, error code, JSON field, MCP input and export is still there", async () => {
  const [released, now] = [releasedSurface(), new Set(await surfaceOf())];
  assert.equal(
    [...new Set(released.map((fact) => fact.split(" ")[0]))],
    ["command", "error", "export", "function", "json", "tool"],
  );
  assert.equal(
    released.filter((fact) => !now.has(fact)),
    [],
  );
});

test.run();
