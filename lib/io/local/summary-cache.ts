import { readFileSync } from "node:fs";
import { join } from "node:path";
import { digest } from "../../core/digest.ts";
import type { Repository } from "../git/repository.ts";
import { buildId } from "../package-files.ts";
import { writeLocalFile } from "./local-file.ts";

/** `summaries` are for lists of reviews, `threads` for finding comments, and `lookup` for finding commits. */
export type CacheName = "summaries" | "threads" | "lookup";

/** What archives hold has files of its own, which a day's work does not rewrite, and need not read. */
export type CacheFile = CacheName | `${CacheName}-archived` | ExtractFile | `checked/${string}`;

/** The little that a frequent command needs of all that archives hold. */
export type ExtractFile = "open-archived" | "paths-archived";

export function cacheFile({ commonDir }: Repository, name: CacheFile): string {
  return join(commonDir, `review-${name}`);
}

/** What was last saved, or nothing if another build wrote it or it is damaged. */
export function readSummaries<Summary>(repo: Repository, name: CacheFile): Map<string, Summary> {
  try {
    const data = readFileSync(cacheFile(repo, name));
    const end = data.indexOf("\n");
    const [seal, json] = [data.toString("latin1", 0, end), data.subarray(end + 1, -1)];
    return new Map(seal === sealOf(json) ? JSON.parse(json.toString()) : []);
  } catch {
    return new Map();
  }
}

/** Saves the summaries if it can. The file only saves time, so a read-only repository does without it. */
export function saveSummaries<Summary>(
  repo: Repository,
  name: CacheFile,
  summaries: Map<string, Summary>,
): void {
  const json = JSON.stringify([...summaries]);
  try {
    writeLocalFile(repo, cacheFile(repo, name), `${sealOf(json)}\n${json}\n`);
  } catch {
    // The next command reads the reviews again.
  }
}

function sealOf(json: string | Buffer): string {
  return digest(`${buildId()}\n${digest(json)}`);
}
