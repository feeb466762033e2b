import type { CommandGroup } from "../command.ts";
import { add } from "./add.ts";
import { answer } from "./agents/answer.ts";
import { context } from "./agents/context.ts";
import { mcp } from "./agents/mcp.ts";
import { schema } from "./agents/schema.ts";
import { skill } from "./agents/skill.ts";
import { wait } from "./agents/wait.ts";
import { archive } from "./archive.ts";
import { close } from "./close.ts";
import { completion, complete } from "./completion.ts";
import { acceptRisk, dismiss, reopen, resolve } from "./decide.ts";
import { deleteCommand } from "./delete.ts";
import { doctor } from "./doctor.ts";
import { edit } from "./edit.ts";
import { exportCommand } from "./export.ts";
import { post } from "./forge/post.ts";
import { pull } from "./forge/pull.ts";
import { importCommand } from "./import.ts";
import { list } from "./list.ts";
import { log } from "./log.ts";
import { lsp } from "./lsp.ts";
import { move } from "./move.ts";
import { preReceive } from "./pre-receive.ts";
import { afterRewrite, refresh } from "./refresh.ts";
import { reply } from "./reply.ts";
import { apply } from "./rounds/apply.ts";
import { check } from "./rounds/check.ts";
import { commits } from "./rounds/commits.ts";
import { diff } from "./rounds/diff.ts";
import { overrule } from "./rounds/overrule.ts";
import { approve, requestChanges } from "./rounds/verdict.ts";
import { viewed } from "./rounds/viewed.ts";
import { setup } from "./setup.ts";
import { show } from "./show.ts";
import { start } from "./start.ts";
import { status } from "./status.ts";
import { sync } from "./sync.ts";
import { checkout } from "./team/checkout.ts";
import { inbox } from "./team/inbox.ts";
import { blame, search } from "./team/memory.ts";
import { request } from "./team/request.ts";
import { ui } from "./ui.ts";
import { web } from "./web.ts";
import { withdraw } from "./withdraw.ts";

/** Every command, in the order of the help and the manual. */
export const GROUPS: CommandGroup[] = [
  {
    title: "Every day",
    commands: [status, inbox, diff, web, add, show, reply, resolve, approve, sync],
  },
  { title: "Notes", commands: [edit, withdraw, dismiss, acceptRisk, reopen, move, apply] },
  { title: "Reading a change", commands: [checkout, ui, lsp, commits, viewed, log] },
  { title: "Verdicts", commands: [request, requestChanges, check, overrule] },
  {
    title: "Reviews",
    commands: [list, search, blame, start, refresh, afterRewrite, close, archive, deleteCommand],
  },
  { title: "Setting up", commands: [setup, preReceive, doctor, completion, complete] },
  { title: "Agents", commands: [context, answer, wait, mcp, schema, skill] },
  { title: "Other tools", commands: [importCommand, exportCommand, post, pull] },
];

export const COMMANDS = GROUPS.flatMap(({ commands }) => commands);
