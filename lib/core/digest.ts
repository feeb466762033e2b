import { hash } from "node:crypto";

/** SHA-256, in hexadecimal. */
export function digest(data: string | Uint8Array): string {
  return hash("sha256", data);
}

/** A digest of several values that no other list of values shares. */
export function digestOf(...values: unknown[]): string {
  return digest(JSON.stringify(values));
}

/** SHA-1, in hexadecimal. Only for the ids that other tools make with it. */
export function sha1(text: string): string {
  return hash("sha1", text);
}

/** A path's short hash. It tells whether two changes touch the same file without publishing its name. */
export function pathHash(path: string): string {
  return digest(path).slice(0, 8);
}
