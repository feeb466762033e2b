import type { Command } from "../../command.ts";
import { context } from "./context.ts";
import { mcp } from "./mcp.ts";
import { schema } from "./schema.ts";
import { skill } from "./skill.ts";
import { wait } from "./wait.ts";

export const AGENTS: Command[] = [context, wait, mcp, schema, skill];
