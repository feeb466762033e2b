import type { CommandGroup } from "../command.ts";
import { add } from "./add.ts";
import { AGENTS } from "./agents/group.ts";
import { EXCHANGE } from "./exchange/group.ts";
import { FORGE } from "./forge/group.ts";
import { INTERFACE } from "./interface/group.ts";
import { ROUNDS } from "./rounds/group.ts";
import { close } from "./close.ts";
import { decisions } from "./decide.ts";
import { deleteCommand } from "./delete.ts";
import { doctor } from "./doctor.ts";
import { edit } from "./edit.ts";
import { list } from "./list.ts";
import { log } from "./log.ts";
import { move } from "./move.ts";
import { afterRewrite, refresh } from "./refresh.ts";
import { reply } from "./reply.ts";
import { setup } from "./setup.ts";
import { show } from "./show.ts";
import { start } from "./start.ts";
import { status } from "./status.ts";
import { sync } from "./sync.ts";

/** Every command, in the order of the help and the manual. */
export const GROUPS: CommandGroup[] = [
  { title: "Notes", commands: [add, show, reply, edit, ...decisions, move] },
  {
    title: "Reviews",
    commands: [status, list, log, start, refresh, afterRewrite, close, deleteCommand],
  },
  { title: "Sharing", commands: [setup, sync, doctor] },
  { title: "Rounds", commands: [...ROUNDS, ...INTERFACE] },
  { title: "Agents", commands: AGENTS },
  { title: "Other tools", commands: [...EXCHANGE, ...FORGE] },
];
