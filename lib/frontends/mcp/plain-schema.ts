// Schemas as a client lists them: small, and in the plain types that every client takes.
import type * as z from "zod/mini";
import { isRecord } from "../../core/collections.ts";
import { usualWord } from "../../core/review/lenient-input.ts";
import { toJsonSchema } from "../../formats/text/json-schema.ts";

export interface PlainSchema {
  type?: string;
  description?: string;
  enum?: unknown[];
  items?: PlainSchema;
  properties?: Record<string, PlainSchema>;
  required?: string[];
  maxItems?: number;
}

type FullSchema = Omit<PlainSchema, "type"> & { type?: string | string[]; anyOf?: FullSchema[] };

/** Without unions with null, which some clients refuse, and without what only the call needs to check. */
export function inputSchema(schema: z.ZodMiniType): PlainSchema {
  return plain(toJsonSchema(schema));
}

/** Only the fields of the result and their types. `git review schema` has the rest. */
export function outputSchema(schema: z.ZodMiniType): PlainSchema {
  const { properties = {} }: FullSchema = toJsonSchema(schema);
  const fields = Object.entries(properties).map(
    ([name, { type }]) => [name, type ? { type } : {}] as const,
  );
  return { type: "object", properties: Object.fromEntries(fields) };
}

function plain({ anyOf, ...own }: FullSchema): PlainSchema {
  const { type, description, items, properties, required, maxItems, ...rest } = {
    ...(anyOf && plain(anyOf.find((it) => it.type !== "null") ?? {})),
    ...own,
  };
  const fields = properties && Object.entries(properties).map(([name, it]) => [name, plain(it)]);
  return JSON.parse(
    JSON.stringify({
      type: [type].flat().find((it) => it !== "null"),
      enum: rest.enum,
      description,
      items: items && plain(items),
      maxItems,
      properties: fields && Object.fromEntries(fields),
      required,
    }),
  ) as PlainSchema;
}

/** Input in the types of its schema, where it can mean only one thing: `"3"` for 3, or one item for a list. */
export function asListed(schema: PlainSchema | undefined, given: unknown): unknown {
  if (!schema || given === null || given === undefined) return given;
  const { type, items, properties } = schema;
  if (type === "array") return [parsedList(given)].flat().map((item) => asListed(items, item));
  if (properties && isRecord(given)) {
    const fields = Object.entries(given);
    return Object.fromEntries(fields.map(([name, it]) => [name, asListed(properties[name], it)]));
  }
  if (typeof given !== "string") return given;
  if (type === "integer" || type === "number")
    return /^\s*\d+(\.\d+)?\s*$/.test(given) ? Number(given) : given;
  return schema.enum ? usualWord(given) : given;
}

/** Models sometimes send a list as the text of its JSON. */
function parsedList(given: unknown): unknown {
  try {
    return typeof given === "string" && /^\s*\[/.test(given) ? JSON.parse(given) : given;
  } catch {
    return given;
  }
}
