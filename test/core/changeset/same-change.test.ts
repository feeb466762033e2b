import { test } from "uvu";
import * as assert from "uvu/assert";
import { commitIdentity } from "../../../lib/core/changeset/commit-identity.ts";
import { continues } from "../../../lib/core/changeset/sketch.ts";

test("a commit's identity is read from its header, its last paragraph and its author line", () => {
  const headers =
    "tree 1\nauthor Author <Author@example.com> 17 +0100\ncommitter C <c@example.com> 99 +0000";
  assert.equal(commitIdentity(`${headers}\nchange-id zzk\n\nTwo\nlines\n\nChange-Id: I01\n`), {
    header: "zzk",
    trailer: "I01",
    authorship: "author@example.com 17 Two lines",
  });
  const quoted = commitIdentity(
    `${headers}\n\nSubject\n\nchange-id zzk\nChange-Id: I01\n\nMore.\n`,
  );
  assert.equal([quoted.header, quoted.trailer], [null, null]);
});

test("a file in common only supports other evidence of the same change", () => {
  const sketch = (commits, authorships, lines) => ({
    commits: [commits],
    authorships: [authorships],
    lines: lines.split(""),
    earlier: [],
  });
  const cases = [
    [sketch("c", "x", "wxyz"), false, true],
    [sketch("x", "a", "wxyz"), true, true],
    [sketch("x", "a", "wxyz"), false, false],
    [sketch("x", "x", "wxyz"), true, false],
    [sketch("x", "x", "12yz"), true, false],
    [sketch("x", "x", "123z"), true, true],
    [sketch("x", "x", "123z"), false, false],
    [sketch("x", "x", "1234z"), false, true],
  ] as const;
  for (const [later, haveCommonFile, expected] of cases)
    assert.is(continues(sketch("c", "a", "1234"), later, haveCommonFile), expected);
});

test.run();
