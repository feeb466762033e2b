import { groupBy } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";
import { decodeExact } from "../../core/text/raw-bytes.ts";
import { decodeText, encodingOf } from "../text/decode.ts";
import { unfence } from "../text/json.ts";
import { type ParsedPatch, parsePatch } from "./parse.ts";

/* oxlint-disable no-control-regex -- colour codes start with one */
const COLOUR = /\x1b\[[\d;]*m/g;
const COLOURED_HEADER = /^\x1b\[[\d;]*m(diff --git|@@) /m;
/* oxlint-enable no-control-regex */

/** A patch file as people save it. `text` is what is worth keeping: UTF-8, with git's own line ends. */
export function decodePatch(
  input: Uint8Array | string,
  subject: string,
): ParsedPatch & { text: string } {
  let text = typeof input === "string" ? input : decodeBytes(input, subject);
  if (/^\s*(```|~~~)/.test(text)) text = unfence(text, subject);
  if (COLOURED_HEADER.test(text)) text = text.replace(COLOUR, "");
  // Git ends its own header lines with a bare line feed, so a carriage return there was added on saving.
  if (/^(diff --git|\+\+\+) .*\r\n/m.test(text)) text = text.replaceAll("\r\n", "\n");
  if (!text.endsWith("\n")) text += "\n";
  text = withoutPadding(text, subject);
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
 * Takes off the spaces that copying put after every line. A diff ends no file's name with one, as it
 * writes a tab after a name that has any.
 */
function withoutPadding(text: string, subject: string): string {
  const header = /^--- .*\n\+\+\+ [^\t\n]*[^\t\n ]( +)\n@@.*[^ \n]( *)$/m.exec(text);
  if (!header) return text;
  const [, padding = "", afterRange] = header;
  const lines = text.split("\n");
  if (afterRange === padding && lines.every((line) => line === "" || line.endsWith(padding)))
    return lines.map((line) => line.slice(0, -padding.length)).join("\n");
  throw new ReviewError(
    "invalid_input",
    `spaces were added to the ends of lines in ${subject}, and cannot be told from the code's own`,
    { hint: "save the patch to a file, in place of copying it from a screen" },
  );
}

/**
 * A patch's bytes as text. It may quote files in any encoding, so bytes that are not UTF-8 are no reason
 * to refuse it.
 */
function decodeBytes(bytes: Uint8Array, subject: string): string {
  return encodingOf(bytes) === "utf-8"
    ? decodeExact(Buffer.from(bytes), (line) => !/^(diff|rename|copy) /.test(line)).replace(
        /^\ufeff/,
        "",
      )
    : decodeText(bytes, subject);
}
