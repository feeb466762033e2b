import type * as z from "zod/mini";
import en from "zod/v4/locales/en.js";
import { combineFaults, type Fault, ReviewError } from "../../core/error.ts";

const { localeError } = en();

/** `notes[3].start` */
export function fieldPath(parts: readonly PropertyKey[]): string {
  const text = parts.map((part) => (typeof part === "number" ? `[${part}]` : `.${String(part)}`));
  return text.join("").replace(/^\./, "");
}

function describe(issue: z.core.$ZodRawIssue) {
  const missing = issue.code === "invalid_type" && issue.input === undefined;
  return missing ? "is required" : localeError(issue);
}

/** The parsed value, or each fault with its place below `prefix`. */
export function examine<Schema extends z.ZodMiniType>(
  schema: Schema,
  value: unknown,
  prefix: readonly PropertyKey[] = [],
): { value: z.infer<Schema> } | { faults: Fault[] } {
  const result = schema.safeParse(value, { error: describe });
  if (result.success) return { value: result.data };
  const fault = (path: PropertyKey[], message: string): Fault => ({
    path: fieldPath([...prefix, ...path]),
    error: new ReviewError("invalid_input", message, {
      hint: "nothing was written; mend it and try again",
    }),
  });
  const faults = result.error.issues.flatMap((issue) =>
    issue.code === "unrecognized_keys"
      ? issue.keys.map((key) => fault([...issue.path, key], "unknown field"))
      : fault(issue.path, issue.message.replace(/^(Invalid (input|option)|Too (small|big)): /, "")),
  );
  return { faults };
}

/** Parses outside data, or throws one `invalid_input` that names every fault. */
export function validate<Schema extends z.ZodMiniType>(
  schema: Schema,
  value: unknown,
  subject: string,
): z.infer<Schema> {
  const result = examine(schema, value);
  if ("faults" in result) throw combineFaults(result.faults, subject);
  return result.value;
}
