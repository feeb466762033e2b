import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { validate } from "@octokit/graphql-schema";
import { PROJECT } from "../needs.ts";
import { emptyRepo } from "../sandbox.ts";

/** What GitHub's published GraphQL schema and REST types have against these requests. */
export function faultsAgainstPublishedTypes(requests) {
  const queries = new Set(
    requests.filter((it) => it.operation === "graphql").map((it) => it.body.query),
  );
  const checks = requests.filter(({ operation }) => operation !== "graphql").map(asTypeCheck);
  const types = join(PROJECT, "node_modules/@octokit/openapi-types/types.d.ts");
  const folder = emptyRepo().write(
    "requests.ts",
    [`import type { operations } from ${JSON.stringify(types)};`, ...new Set(checks)].join("\n"),
  );
  const compiler = join(PROJECT, "node_modules/.bin/tsc");
  const { status, stdout } = spawnSync(
    compiler,
    ["--noEmit", "--strict", "--skipLibCheck", "requests.ts"],
    {
      ...folder.options,
      encoding: "utf8",
    },
  );
  return [
    ...[...queries].flatMap((query) => validate(query).map(String)),
    ...(status === 0 ? [] : [stdout]),
  ];
}

function asTypeCheck({ operation, query, body }) {
  const type = `operations[${JSON.stringify(operation)}]`;
  if (body)
    return `(${JSON.stringify(body)}) satisfies NonNullable<${type}["requestBody"]>["content"]["application/json"];`;
  if (Object.keys(query).length === 0) return `undefined as ${type} | undefined;`;
  return `(${JSON.stringify(query).replace(/"(\d+)"/g, "$1")}) satisfies ${type}["parameters"]["query"];`;
}
