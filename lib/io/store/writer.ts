import { randomBytes } from "node:crypto";
import { Config, writeConfig } from "../git/config.ts";
import type { Repository } from "../git/repository.ts";

const KEY = "review.writer";

/** This clone's id, or null before its first write. One set for all repositories would not be ours alone. */
export function findWriter(config: Config): string | null {
  const setting = config.settings.findLast(({ key, scope }) => key === KEY && scope === "local");
  return setting && /^[\w-]+$/.test(setting.value) ? setting.value : null;
}

/**
 * This clone's id, made on first use. Call it with the lock held, so that writers who start together agree
 * on one.
 */
export async function ensureWriter(repo: Repository): Promise<string> {
  const existing = findWriter(repo.config) ?? findWriter(await Config.read(repo));
  if (existing) return existing;
  const writer = randomBytes(6).toString("hex");
  await writeConfig(repo, "--replace-all", KEY, writer);
  return writer;
}
