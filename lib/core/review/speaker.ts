import * as z from "zod/mini";
import type { Stamp } from "./event.ts";

export type Speaker = Pick<Stamp, "author" | "provenance">;

/** Whether a person wrote it. What was imported is still a person's word. */
export function isPerson({ provenance }: Pick<Speaker, "provenance">): boolean {
  return provenance.kind === "human" || provenance.kind === "import";
}

/** A key that is equal for one person in any clone. A program that writes under their name gets another. */
export function speakerKey(speaker: Speaker): string {
  const { author, provenance } = speaker;
  const name = (author.email || author.name).toLowerCase();
  return isPerson(speaker) ? name : `${name}\n${provenance.kind}\n${provenance.producer ?? ""}`;
}

/**
 * Whether a signature bears out the name on something. `unsigned` is for the name of someone who has a key,
 * and `false` for a signature that is not that person's.
 */
export const Proof = z.enum(["verified", "unsigned", "false"]);
export type Proof = z.infer<typeof Proof>;
