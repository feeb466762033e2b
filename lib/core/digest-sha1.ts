import { hash } from "node:crypto";

/** Only for the ids that other tools make with it. */
export function sha1(text: string): string {
  return hash("sha1", text);
}
