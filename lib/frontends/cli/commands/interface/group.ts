import type { Command } from "../../command.ts";
import { ui } from "./ui.ts";

export const INTERFACE: Command[] = [ui];
