import { ReviewError } from "../../core/error.ts";
import type { Author } from "../../core/review/event.ts";

/** Reads `Name <email>`. A bare name has an empty address. */
export function parseAuthor(text: string): Author {
  const match = /^([^<>\n\0]*)(?:<([^<>\n\0]*)>)?$/.exec(text.trim());
  const [name = "", email = ""] = [match?.[1]?.trim(), match?.[2]?.trim()];
  if (name === "") {
    throw new ReviewError("usage", `'${text}' is not an author`, {
      hint: 'write it as "Name <email>"',
    });
  }
  return { name, email };
}

export function formatAuthor({ name, email }: Author): string {
  return email ? `${name} <${email}>` : name;
}
