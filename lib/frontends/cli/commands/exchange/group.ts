import type { Command } from "../../command.ts";

export const EXCHANGE: Command[] = [];
