import type { Command } from "../../command.ts";

export const AGENTS: Command[] = [];
