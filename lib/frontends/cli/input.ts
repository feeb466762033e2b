import { createReadStream, statSync } from "node:fs";
import { createInterface } from "node:readline/promises";
import { isatty } from "node:tty";
import { ReviewError } from "../../core/error.ts";
import { checkLimit, type Limit } from "../../core/limits.ts";
import { decodeText } from "../../formats/text/decode.ts";

const REASONS: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a directory",
  EACCES: "permission is denied",
};

export function inputName(file: string): string {
  return file === "-" ? "standard input" : file;
}

/** A file's bytes, or with `-` those of standard input. Reading stops at the limit. */
export async function readBytes(file: string, limit: Limit = "inputBytes"): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    if (file !== "-") checkLimit(limit, statSync(file).size, file);
    for await (const chunk of (file === "-"
      ? process.stdin
      : createReadStream(file)) as AsyncIterable<Buffer>) {
      checkLimit(limit, (size += chunk.length), inputName(file));
      chunks.push(chunk);
    }
  } catch (cause) {
    if (cause instanceof ReviewError) throw cause;
    const { code = "", message } = cause as NodeJS.ErrnoException;
    throw new ReviewError(
      "invalid_input",
      `cannot read ${inputName(file)}: ${REASONS[code] ?? message}`,
      {
        hint: "give a file's path, or - for standard input",
        cause,
      },
    );
  }
  return Buffer.concat(chunks);
}

export async function readText(file: string, limit?: Limit): Promise<string> {
  return decodeText(await readBytes(file, limit), inputName(file));
}

/** Asks a question whose answer defaults to no. With nobody to ask, that is a usage error. */
export async function confirm(question: string, caution?: string): Promise<boolean> {
  if (!isatty(0))
    throw new ReviewError("usage", "there is no terminal to ask for confirmation on", {
      hint: `pass --yes to go ahead${caution ? `. ${caution}` : ""}`,
    });
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  const text = `${caution ? `${caution}.\n` : ""}${question} [y/N] `;
  try {
    return /^y(es)?$/i.test((await prompt.question(text)).trim());
  } finally {
    prompt.close();
  }
}
