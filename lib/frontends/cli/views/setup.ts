import { relative } from "node:path";
import type { HookSetup, SetUp } from "../../../actions/setup.ts";
import { safeLine } from "../../terminal/text.ts";
import { indent } from "../../terminal/thread.ts";

export function drawSetup({ hook, remotes, jj }: SetUp, removing: boolean): string[] {
  if (jj && !removing)
    return [
      ...drawHook(hook, false),
      "jj fetches only branches: get and send reviews with `git review sync`",
    ];
  const fetches = remotes.map(({ name, changed }) => {
    const brings = removing
      ? changed
        ? "no longer brings"
        : "does not bring"
      : changed
        ? "now brings"
        : "already brings";
    return `\`git fetch ${safeLine(name)}\` ${brings} reviews`;
  });
  const next =
    remotes.length > 0
      ? "Send yours with `git review sync`"
      : "There is no remote yet; run `git review setup` again once there is";
  return [...drawHook(hook, removing), ...fetches, ...(removing ? [] : [next])];
}

export function drawServerSetup(result: SetUp, removing: boolean): string[] {
  const branches = (result.protected ?? []).map(({ branch, policy }) => {
    const rules = policy
      ? "by its .reviewconfig"
      : "but needs no approval until a .reviewconfig on it asks for one";
    return `${safeLine(branch)} is protected, ${rules}`;
  });
  return [...drawHook(result.hook, removing), ...branches];
}

function drawHook(
  { path, outcome, notOurs, managed, lines = "" }: HookSetup,
  removing: boolean,
): string[] {
  const near = relative(process.cwd(), path);
  const file = safeLine(near.startsWith("..") ? path : near);
  const reason =
    notOurs === "tracked"
      ? "its folder is tracked by git"
      : "its folder may be shared with other repositories";
  switch (outcome) {
    case "removed":
      return [`Removed the hook from ${file}`];
    case "unchanged":
      return [removing ? "The hook is not installed" : "The hook is already installed"];
    case "installed":
      return [
        `Installed the hook in ${file}`,
        ...(managed
          ? [
              "If a hook manager regenerates that folder, the hook will not run until you set up again; `git review doctor` tells",
            ]
          : []),
      ];
    case "skipped":
      if (removing)
        return [`Left ${file} alone, as ${reason}; add --force to remove the hook from it`];
      return [
        `The hook is not installed and will not run: core.hooksPath leads to ${file}, and ${reason}.`,
        "Notes still follow their code without it. To have it, run `git review setup --force`, or add these lines to that hook:",
        "",
        ...indent(lines.split("\n"), "    "),
      ];
  }
}
