import type { Command } from "../../command.ts";

export const FORGE: Command[] = [];
