import { isUtf8 } from "node:buffer";
import { SCHEMA } from "../../../../core/review/view.ts";
import { decodeExact } from "../../../../core/text/raw-bytes.ts";
import { safeLines } from "../../../terminal/text.ts";
import type { Console } from "../../console.ts";

/** Prints a patch, byte for byte to a file or a pipe. On a terminal, whatever could steer it is spelled out. */
export async function printPatch(patch: Buffer, console: Console): Promise<void> {
  if (console.json) {
    const encoding = isUtf8(patch) ? "utf8" : "base64";
    return console.printJson({ schema: SCHEMA, encoding, patch: patch.toString(encoding) });
  }
  if (console.look().columns === Infinity) return console.write(patch);
  await console.page(decodeExact(patch), (text, { paint }) =>
    safeLines(text)
      .slice(0, -1)
      .map((line) =>
        line.startsWith("+") ? paint.good(line) : line.startsWith("-") ? paint.bad(line) : line,
      ),
  );
}
