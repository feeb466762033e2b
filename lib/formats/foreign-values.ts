import * as z from "zod/mini";
import { ReviewError } from "../core/error.ts";
import { normalPath } from "../core/import/report-paths.ts";
import { isRepositoryPath } from "../core/path.ts";
import type { Author } from "../core/review/event.ts";
import type { Sentence } from "../core/text/phrase.ts";

/** Free text that names a person: `Name <email>`, an address or a login. */
export function readAuthor(text: string | null | undefined): Author | undefined {
  const name = text?.trim();
  if (!name) return undefined;
  const [, before, email] = /^([^<>]*)<([^<>]*)>$/.exec(name) ?? [];
  if (email) return { name: before?.trim() || email, email };
  return { name, email: /^[^\s@]+@[^\s@]+$/.test(name) ? name : "" };
}

const Time = z.iso.datetime({ offset: true });

/** The time as an event holds it, or undefined unless it is RFC 3339. */
export function readTime(text: string | null | undefined): string | undefined {
  return Time.safeParse(text?.trim().toUpperCase().replace(" ", "T")).data;
}

/** A path that a comment names, from the repository's root. */
export function readPath(path: string, field: string): string {
  const normal = isRepositoryPath(path) ? path : normalPath(path);
  if (isRepositoryPath(normal)) return normal;
  throw fieldFault(
    field,
    `'${path}' is not a path inside the repository`,
    "write it from the repository's root",
  );
}

export function fieldFault(path: string, message: string, hint: Sentence): ReviewError {
  return new ReviewError("invalid_input", `${path}: ${message}`, {
    hint,
    issues: [{ path, message }],
  });
}

export function unsupportedVersion(format: string, given: unknown, known: string): ReviewError {
  return new ReviewError(
    "unsupported_version",
    `this is version ${JSON.stringify(given).slice(0, 40)} of ${format}, and this release reads version ${known}`,
    { hint: `upgrade git review, or save the file as version ${known}` },
  );
}
