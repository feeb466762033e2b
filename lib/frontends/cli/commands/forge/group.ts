import type { Command } from "../../command.ts";
import { post } from "./post.ts";
import { pull } from "./pull.ts";

export const FORGE: Command[] = [post, pull];
