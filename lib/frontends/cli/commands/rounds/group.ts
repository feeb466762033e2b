import type { Command } from "../../command.ts";

export const ROUNDS: Command[] = [];
