// The permissions that `core.sharedRepository` asks for.
import { chmodSync, mkdirSync, statSync } from "node:fs";
import { dirname } from "node:path";
import type { Config } from "./config.ts";

/** The bits to add to a new folder. A file takes those for reading and writing. Zero if it is not shared. */
export function sharedMode(config: Config): number {
  const setting = config.get("core.sharedrepository") ?? "";
  const named = /^(group|true|yes|on|1)$/i.test(setting)
    ? 0o660
    : /^(all|world|everybody|2)$/i.test(setting)
      ? 0o664
      : 0;
  const mode = /^0[0-7]{3}$/.test(setting) ? Number.parseInt(setting, 8) : named;
  return mode && 0o2000 | mode | ((mode & 0o444) >> 2);
}

/** Makes a folder and those above it, each with the shared bits. */
export function makeSharedFolder(folder: string, shared: number): void {
  const first = mkdirSync(folder, { recursive: true });
  if (first === undefined || shared === 0) return;
  for (let made = folder; made.length >= first.length; made = dirname(made))
    chmodSync(made, statSync(made).mode | shared);
}
