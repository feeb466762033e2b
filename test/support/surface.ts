// What programs can rely on, as one line for each fact. `npm run surface` adds today's to the released ones.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { toJSONSchema } from "zod/mini";
import { EXIT_STATUS } from "../../lib/core/error.ts";
import { GROUPS } from "../../lib/frontends/cli/commands/groups.ts";
import { optionsOf } from "../../lib/frontends/cli/parse.ts";
import { READING_TOOLS } from "../../lib/frontends/mcp/reading.ts";
import { WRITING_TOOLS } from "../../lib/frontends/mcp/writing.ts";
import * as library from "../../lib/index.ts";
import { PROJECT } from "./needs.ts";

export const SURFACE_FILE = join(PROJECT, "test/fixtures/released-surface.txt");

export const releasedSurface = () => readFileSync(SURFACE_FILE, "utf8").split("\n").filter(Boolean);

/** Every field of a JSON Schema by its path, with each of its types and listed values. */
export function fieldsOf(schema, root = schema, path = "", refs: string[] = []) {
  if (typeof schema !== "object" || schema === null) return [];
  const below = (inner, step = "") => fieldsOf(inner, root, path + step, refs);
  if (schema.$ref && !refs.includes(schema.$ref))
    return fieldsOf(root.$defs?.[schema.$ref.split("/").at(-1)], root, path, [
      ...refs,
      schema.$ref,
    ]);
  const values = schema.enum ?? ("const" in schema ? [schema.const] : []);
  return [
    ...[schema.type ?? []].flat().map((type) => `${path} ${type === "integer" ? "number" : type}`),
    ...values.map((value) => `${path} = ${value}`),
    ...Object.entries(schema.properties ?? {}).flatMap(([name, it]) => below(it, `.${name}`)),
    ...below(schema.items, "[]"),
    ...[schema.anyOf, schema.oneOf, schema.allOf].flat().flatMap((it) => below(it)),
  ];
}

export function surfaceNow(): string[] {
  const tools = [...READING_TOOLS, ...WRITING_TOOLS];
  const flags = (command) =>
    Object.entries(optionsOf(command)).flatMap(([name, option]) => [
      ...[name, option.alias ?? []].flat().map((it) => `${it}${option.value ? " VALUE" : ""}`),
      ...(option.choices ?? []).map((choice) => `${name} = ${choice}`),
    ]);
  // A client may send null for what it leaves out, whether or not the listed schema says so.
  const inputs = ({ input }) =>
    fieldsOf(toJSONSchema(input, { io: "input", unrepresentable: "any" })).filter(
      (it) => !it.endsWith(" null"),
    );
  const exported = readFileSync(join(PROJECT, "lib/index.ts"), "utf8").matchAll(
    /^export (?:type )?\{([^}]*)\}/gm,
  );
  const facts = [
    ...GROUPS.flatMap(({ commands }) => commands).flatMap((command) =>
      flags(command).map((flag) => `command ${command.name} ${flag}`),
    ),
    ...Object.entries<number>(EXIT_STATUS).map(([code, status]) => `error ${code} ${status}`),
    ...library
      .listSchemas()
      .schemas.flatMap(({ name }) =>
        fieldsOf(library.jsonSchema(name)).map((it) => `json ${name} ${it}`),
      ),
    ...tools.flatMap((tool) => inputs(tool).map((it) => `tool ${tool.name} ${it}`)),
    ...Object.keys(library).map((name) => `function ${name}`),
    ...[...exported].flatMap(
      ([, names]) => names.match(/\w+(?=\s*(,|$))/g)?.map((it) => `export ${it}`) ?? [],
    ),
  ];
  return [...new Set<string>(facts)];
}
