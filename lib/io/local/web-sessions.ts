import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import type { Repository } from "../git/repository.ts";
import { writeLocalFile } from "./local-file.ts";

/** What lets an open page go on after its server is started again. It has digests, and no token. */
const WebSessions = z.object({
  port: z.int(),
  sessions: z.array(z.object({ digest: z.string(), expires: z.number() })),
});
export type WebSessions = z.infer<typeof WebSessions>;

type Where = Pick<Repository, "gitDir" | "config">;

const fileOf = ({ gitDir }: Where) => join(gitDir, `review-web-${process.getuid?.() ?? 0}.json`);

/** Null if there is no such file, or it cannot be read. */
export function readWebSessions(repo: Where): WebSessions | null {
  try {
    return WebSessions.parse(JSON.parse(readFileSync(fileOf(repo), "utf8")));
  } catch {
    return null;
  }
}

/** A failure is no error, as a repository that is read-only can still be browsed. */
export function saveWebSessions(repo: Where, sessions: WebSessions): void {
  try {
    writeLocalFile(repo, fileOf(repo), JSON.stringify(sessions), { mode: 0o600, sharedMode: 0 });
  } catch {
    // Pages then need a new address after a restart.
  }
}
