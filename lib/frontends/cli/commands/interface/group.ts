import type { Command } from "../../command.ts";

export const INTERFACE: Command[] = [];
