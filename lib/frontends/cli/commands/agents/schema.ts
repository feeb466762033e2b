import { command } from "../../command.ts";

export const schema = command({
  name: "schema",
  operands: "[SCHEMA]",
  summary: "Print the JSON Schema of an input or output, or list them",
  description:
    "A command's output goes by the command's name. `batch` is what `add --batch` reads, and `error` is any failure.",
  examples: ["git review schema batch"],
  options: {},
  async run({ operands: [name] }, console) {
    const { jsonSchema, listSchemas } = await import("../../../../actions/schema.ts");
    if (name !== undefined) return console.printJson(jsonSchema(name));
    const { table } = await import("../../../terminal/text.ts");
    console.print(listSchemas(), ({ schemas }) =>
      table(schemas.map((it) => [it.name, it.description])),
    );
  },
});
