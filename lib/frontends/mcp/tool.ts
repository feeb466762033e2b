import * as z from "zod/mini";
import type { WriteOptions } from "../../engine/options.ts";

/** About 10,000 tokens. */
export const DEFAULT_BYTES = 32_000;
/** Room for the longest note, within what clients take in one message. */
const MOST_BYTES = 2_000_000;
const LEAST_BYTES = 500;

/** What the server gives every call: where it runs, who speaks, and when to give up. */
export type Call = WriteOptions & { signal: AbortSignal };

export interface Tool<
  Input extends z.ZodMiniType = z.ZodMiniType,
  Output extends z.ZodMiniType = z.ZodMiniType,
> {
  name: string;
  title: string;
  description: string;
  input: Input;
  output: Output;
  run(input: z.infer<Input>, call: Call): Promise<z.infer<Output>>;
}

export function tool<Input extends z.ZodMiniType, Output extends z.ZodMiniType>(
  definition: Tool<Input, Output>,
): Tool {
  return definition;
}

export const described = <Schema extends z.ZodMiniType>(schema: Schema, description: string) =>
  schema.check(z.describe(description));

/** Some clients send null for whatever they leave out. */
export const optional = <Schema extends z.ZodMiniType>(schema: Schema, description: string) =>
  described(
    z.pipe(
      z.nullish(schema),
      z.transform((value) => value ?? undefined),
    ),
    description,
  );

export const Count = z.int().check(z.minimum(0));

export const REVIEW = {
  review: optional(z.string(), "An id or a branch, if not the current."),
};

export const COMMIT = {
  commit: optional(z.string(), "One commit, by number from 1 or id, with its own line numbers."),
};

export const MAX_BYTES = {
  maxBytes: optional(
    z.int().check(z.minimum(LEAST_BYTES), z.maximum(MOST_BYTES)),
    `Of the answer. Defaults to ${DEFAULT_BYTES}.`,
  ),
};
