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
