import { test } from "uvu";
import * as assert from "uvu/assert";
import { releasedSurface, surfaceNow } from "./support/surface.ts";

test("every released command, flag, error code, JSON field, MCP input and export is still there", () => {
  const [released, now] = [releasedSurface(), new Set(surfaceNow())];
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
