import type { Stamp } from "./event.ts";

export type Speaker = Pick<Stamp, "author" | "provenance">;

/** What was imported is still a person's word. */
export function isPerson({ provenance }: Pick<Speaker, "provenance">): boolean {
  return provenance.kind === "human" || provenance.kind === "import";
}

/** Equal for one person in any clone. A program that borrows their name is someone else. */
export function speakerKey(speaker: Speaker): string {
  const { author, provenance } = speaker;
  const name = (author.email || author.name).toLowerCase();
  return isPerson(speaker) ? name : `${name}\n${provenance.kind}\n${provenance.producer ?? ""}`;
}
