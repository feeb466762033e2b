import { groupBy } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";
import { decodeText, encodingOf } from "../text/decode.ts";
import { unfence } from "../text/json.ts";
import { type ParsedPatch, parsePatch } from "./parse.ts";

/** A patch file as people save it. `text` is what is worth keeping: UTF-8, with git's own line ends. */
export function decodePatch(
  input: Uint8Array | string,
  subject: string,
): ParsedPatch & { text: string } {
  let text = typeof input === "string" ? input : decodeBytes(input, subject);
  if (/^\s*(```|~~~)/.test(text)) text = unfence(text, subject);
  // Git ends its own header lines with a bare line feed, so a carriage return there was added on saving.
  if (/^(diff --git|\+\+\+) .*\r\n/m.test(text)) text = text.replaceAll("\r\n", "\n");
  if (!text.endsWith("\n")) text += "\n";
  const patch = parsePatch(text);
  if (patch.files.length === 0) {
    throw new ReviewError("invalid_input", `${subject} holds no diff`, {
      hint: "make the patch with `git diff` or `git format-patch`",
    });
  }
  const repeated = [...groupBy(patch.files, ({ path }) => path)].find(
    ([, files]) => files.length > 1,
  );
  if (repeated) {
    throw new ReviewError(
      "invalid_input",
      `${subject} changes ${repeated[0]} more than once, so its line numbers are ambiguous`,
      {
        hint: "give one diff of the whole series, or apply it with `git am` and review the branch",
      },
    );
  }
  return { ...patch, text };
}

/**
 * A patch's bytes as text. It may quote files in any encoding, so bytes that are not UTF-8 are no reason
 * to refuse it.
 */
function decodeBytes(bytes: Uint8Array, subject: string): string {
  return encodingOf(bytes) === "utf-8"
    ? new TextDecoder().decode(bytes)
    : decodeText(bytes, subject);
}
