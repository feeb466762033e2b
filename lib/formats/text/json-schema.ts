import * as z from "zod/mini";

/**
 * A schema as JSON Schema 2020-12. An output's objects stay open, as later releases may add fields; an
 * input that refuses unknown fields says so itself.
 */
export function toJsonSchema(schema: z.ZodMiniType): Record<string, unknown> {
  return z.toJSONSchema(schema, {
    io: "input",
    unrepresentable: "any",
    override({ jsonSchema }) {
      // The bounds of JavaScript's own integers only cost a model its attention.
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      // A strict validator refuses formats that it does not know, and the pattern says the same.
      if (jsonSchema.pattern) delete jsonSchema.format;
    },
  });
}
