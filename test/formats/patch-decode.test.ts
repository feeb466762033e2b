import { test } from "uvu";
import * as assert from "uvu/assert";
import { decodePatch } from "../../lib/formats/patch/decode.ts";
import { topicRepo } from "../support/sandbox.ts";

const repo = topicRepo().write("a.ts", "spaced  \n\nplain\n").write("my f", "x\n").commit();
const PATCH = repo.sh("git diff HEAD~");
const read = (text) => decodePatch(Buffer.from(text), "the patch").text;

test("a coloured patch reads as the plain one", () => {
  assert.is(read(repo.sh("git -c color.ui=always diff HEAD~")), PATCH);
  const quoting = PATCH.replace("plain", "\x1b[1mplain");
  assert.is(read(quoting), quoting);
});

test("a space after every line is taken off, and uneven padding is refused", () => {
  assert.is(read(PATCH.replaceAll("\n", " \n")), PATCH);
  assert.is(read(PATCH.replaceAll("\n", "  \r\n")), PATCH);
  assert.throws(
    () => read(PATCH.replace(/^.+$/gm, (line) => line.padEnd(80))),
    /spaces were added/,
  );
});

test.run();
