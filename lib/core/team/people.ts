// Which person a typed name means.
import { ReviewError } from "../error.ts";
import type { Author } from "../review/event.ts";

/** A person under their usual name, with the other names and addresses that they have used. */
export interface KnownPerson extends Author {
  aliases: Author[];
}

/** Equal for one address, whatever its case. */
export function personKey({ name, email }: Author): string {
  return (email || name).toLowerCase();
}

export function personName({ name, email }: Author): string {
  return name || email;
}

export function folded(text: string): string {
  return text.normalize("NFC").toLowerCase();
}

/** The words that stand for a person, in lower case: the address, its first part, the name and its words. */
export function handlesOf({ name, email }: Author): string[] {
  const words = name.split(/\s+/);
  const joined = [" ", "", ".", "-", "_"].map((joint) => words.join(joint));
  return [email, email.split("@")[0] ?? "", ...joined, ...words].filter(Boolean).map(folded);
}

/** Whether `text` is the person's address, or a part of their name or address. */
export function isCalled(person: Author, text: string): boolean {
  const wanted = folded(text).replace(/^@/, "");
  const address = /^(?:.*<)?([^<>\s]+@[^<>\s]+\.[^<>\s]+)>?$/.exec(wanted)?.[1];
  if (address) return folded(person.email) === address;
  return [person.name, person.email].some((it) => folded(it).includes(wanted));
}

/** The one person whom `text` names. A whole name goes before a word of one, and that before a part. */
export function findPerson(known: readonly KnownPerson[], text: string): Author {
  const wanted = folded(text.trim()).replace(/^@/, "");
  const tests: ((it: Author) => boolean)[] = [
    ({ name, email }) => [name, email].map(folded).includes(wanted),
    (it) => handlesOf(it).includes(wanted),
    (it) => isCalled(it, wanted),
  ];
  const found = tests
    .map((test) => known.filter((it) => wanted !== "" && [it, ...it.aliases].some(test)))
    .find(({ length }) => length > 0);
  const [first] = found ?? [];
  if (!found || !first) {
    throw new ReviewError("invalid_input", `nobody called '${text}' is known here`, {
      hint: "give their address",
    });
  }
  if (found.length === 1) return { name: first.name, email: first.email };
  const some = found.slice(0, 5).map(({ name, email }) => `${name} <${email}>`.trim());
  throw new ReviewError("invalid_input", `'${text}' could be ${found.length} people`, {
    hint: `give an address: ${some.join(", ")}${found.length > some.length ? ", …" : ""}`,
  });
}
