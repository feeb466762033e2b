import type { Command } from "../../command.ts";
import { apply } from "./apply.ts";
import { check } from "./check.ts";
import { diff } from "./diff.ts";
import { verdicts } from "./verdict.ts";
import { viewed } from "./viewed.ts";

export const ROUNDS: Command[] = [diff, viewed, ...verdicts, check, apply];
