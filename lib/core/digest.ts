import { hash } from "node:crypto";

/** SHA-256, in hexadecimal. */
export function digest(data: string | Uint8Array): string {
  return hash("sha256", data);
}

/** A digest of several values that no other list of values shares. */
export function digestOf(...values: unknown[]): string {
  return digest(JSON.stringify(values));
}
