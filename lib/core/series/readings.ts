import type { Event } from "../review/event.ts";
import { eventsOf } from "../review/fold.ts";
import { type Speaker, speakerKey } from "../review/speaker.ts";
import type { CommitMark } from "./commit.ts";

/** What one reader has read of one commit, through all of its rewrites. */
export interface Reading {
  key: string;
  /** The commit when they last read all of it, else when they began. */
  mark: CommitMark;
  /** By path: the file's change, and the commit in which they read it. */
  files: Map<string, { changeId: string; commit: string }>;
}

export function readingsOf(events: readonly Event[], reader: Speaker | null): Reading[] {
  const readings = new Map<string, Reading>();
  const speaker = reader && speakerKey(reader);
  for (const event of eventsOf(events, "viewed")) {
    if (!event.commits || speakerKey(event) !== speaker) continue;
    for (const { key, id, mark = readings.get(key)?.mark, files: marks } of event.commits.read) {
      const files: Reading["files"] = readings.get(key)?.files ?? new Map();
      for (const { path, changeId } of marks) {
        if (changeId === null) files.delete(path);
        else files.set(path, { changeId, commit: id });
      }
      if (mark && files.size > 0) readings.set(key, { key, mark, files });
      else readings.delete(key);
    }
    for (const key of event.commits.forgets) readings.delete(key);
  }
  return [...readings.values()];
}
