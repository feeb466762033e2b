import { test } from "uvu";
import * as assert from "uvu/assert";
import { placer } from "../../support/reanchor.ts";

test("among rewritten lines, a close edit keeps its note and a loose likeness does not", () => {
  const file = (...lines) => ({
    "a.ts": `startServer(port);\n${lines.join("\n")}\nstopServer(handle);\n`,
  });
  const before = file("const total = price * count + shipping;", "audit.record(order);");
  for (const [line, start] of [
    ["const total = price * count + postage;", 3],
    ["const label = count > limit ? warning : notice;", undefined],
  ]) {
    const place = placer(before, file("flushQueue();", line, "metrics.tick();"));
    assert.is(place({ path: "a.ts", start: 2 }).current?.start, start, line);
  }
});

test.run();
