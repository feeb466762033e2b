import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import lockfile from "proper-lockfile";
import { steadyTime } from "../clock.ts";
import { type Repository, reread } from "../git/repository.ts";

/** The least that proper-lockfile allows: a killed writer holds the others up for about this long. */
const STALE_MS = 2000;
const PATIENCE_MS = 60_000;
const LONGEST_PAUSE_MS = 120;

/**
 * Runs `write` while other writers of this clone wait, again for as long as it returns null: its refs
 * had moved. The lock only saves work. The swap of refs is what keeps writes whole, so a lock that
 * cannot be had, or is lost, stops nothing.
 */
export async function queueWrite<Result>(
  opened: Repository,
  write: (repo: Repository) => Promise<{ result: Result } | null>,
): Promise<Result> {
  const { release, waited } = await acquire(join(opened.commonDir, "review"));
  try {
    for (let attempt = 0; ; attempt++) {
      const outcome = await write(waited || attempt > 0 ? await reread(opened) : opened);
      if (outcome) return outcome.result;
      await sleep(Math.random() * Math.min(LONGEST_PAUSE_MS, 10 * attempt));
    }
  } finally {
    await release?.().catch(() => {});
  }
}

async function acquire(path: string): Promise<{ release?: () => Promise<void>; waited: boolean }> {
  const deadline = steadyTime() + PATIENCE_MS;
  for (let attempt = 0; ; attempt++) {
    const waited = attempt > 0;
    try {
      return {
        release: await lockfile.lock(path, {
          realpath: false,
          stale: STALE_MS,
          onCompromised() {},
        }),
        waited,
      };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ELOCKED" || steadyTime() > deadline)
        return { waited };
      await sleep(Math.random() * Math.min(LONGEST_PAUSE_MS, 10 * 2 ** attempt));
    }
  }
}
