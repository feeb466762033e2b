import { test } from "uvu";
import * as assert from "uvu/assert";
import { decodePatch } from "../../lib/formats/patch/decode.ts";
import { parsePatch } from "../../lib/formats/patch/parse.ts";
import { source, topicRepo } from "../support/sandbox.ts";

const SIMPLE = "--- a/x.txt\n+++ b/x.txt\n@@ -1,2 +1,2 @@\n keep\n-old\n+new\n";

test("every kind of change that git writes is read", () => {
  const repo = topicRepo().write("run me.sh", "x\n").write("kind", "file\n").commit();
  repo.sh("git mv a.ts 'b é.ts'; git rm -q base.txt kind; ln -s target kind; chmod +x 'run me.sh'");
  repo
    .write("logo.png", Buffer.from([0, 1]))
    .write("empty", "")
    .write("b é.ts", source().trimEnd())
    .commit();
  const { files } = parsePatch(repo.sh("git format-patch --stdout -M -1"));
  assert.equal(
    files.map(({ path, oldPath, status, binary, newMode }) => [
      path,
      oldPath,
      status,
      binary,
      newMode,
    ]),
    [
      ["b é.ts", "a.ts", "renamed", false, "100644"],
      ["base.txt", "base.txt", "deleted", false, null],
      ["empty", null, "added", false, "100644"],
      ["kind", "kind", "modified", false, "120000"],
      ["logo.png", null, "added", true, "100644"],
      ["run me.sh", "run me.sh", "modified", false, "100755"],
    ],
  );
  assert.equal(files[0].hunks[0].lines.at(-1), {
    kind: "added",
    old: null,
    new: 40,
    text: source().split("\n")[39],
    noNewline: true,
  });
});

test("a patch reads the same however it was saved", () => {
  const saved = [
    `\ufeff${SIMPLE}`,
    SIMPLE.replaceAll("\n", "\r\n"),
    `\`\`\`diff\n${SIMPLE}\`\`\`\n`,
    `Subject: fix\n\n${SIMPLE}-- \n2.39.5\n`,
  ];
  for (const bytes of [
    ...saved.map((text) => Buffer.from(text)),
    Buffer.from(`\ufeff${SIMPLE}`, "utf16le"),
  ]) {
    const { files, warnings } = decodePatch(bytes, "it");
    assert.equal({ files, warnings }, parsePatch(SIMPLE));
  }
});

test("wrong counts are recounted, with a warning", () => {
  for (const counts of ["-1,7 +1,9", "-1 +1"]) {
    const { files, warnings } = parsePatch(SIMPLE.replace("-1,2 +1,2", counts));
    assert.equal([files, warnings.length], [parsePatch(SIMPLE).files, 1]);
  }
});

test("what is no usable patch is refused with its cause", () => {
  assert.throws(() => decodePatch("hello", "it"), /holds no diff/);
  assert.throws(() => decodePatch(SIMPLE + SIMPLE, "it"), /more than once/);
  assert.throws(
    () => decodePatch(SIMPLE.replaceAll("x.txt", "../x.txt"), "it"),
    /line 1 .*outside the repository/,
  );
  assert.throws(() => decodePatch(SIMPLE.replace("-1,2 +1,2", "..."), "it"), /line 3 .*header/);
});

test.run();
