import { existsSync, readFileSync } from "node:fs";
import { decodeExact } from "../../core/text/raw-bytes.ts";

const COMMAND_LINE = "/proc/self/cmdline";

/**
 * An option's value with the bytes that were typed. Node replaces those that are not UTF-8, but Linux still
 * has them. Elsewhere they stay lost, and `apply` says so.
 */
export function exactArgument(value: string): string {
  if (!value.includes("\ufffd") || !existsSync(COMMAND_LINE)) return value;
  const typed = readFileSync(COMMAND_LINE, "latin1")
    .split("\0")
    .flatMap((word) => [word, word.replace(/^--[a-z-]+=/, "")])
    .map((word) => Buffer.from(word, "latin1"))
    .filter((bytes) => bytes.toString() === value);
  const [only, ...others] = new Set(typed.map((bytes) => decodeExact(bytes)));
  return only !== undefined && others.length === 0 ? only : value;
}
