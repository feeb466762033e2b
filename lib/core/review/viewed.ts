import * as z from "zod/mini";
import type { Event } from "./event.ts";
import { eventsOf } from "./fold.ts";
import { type Speaker, speakerKey } from "./speaker.ts";

/** `changed` is a file that was marked as viewed, and whose change is another by now. */
export const ViewedState = z.enum(["viewed", "changed", "unread"]);
export type ViewedState = z.infer<typeof ViewedState>;

export interface Mark {
  path: string;
  oldPath: string | null;
  changeId: string;
  /** Of the version that was read. */
  fingerprint: string;
}

/** The latest mark that one reader has on each file, by path. */
export function marksOf(events: readonly Event[], reader: Speaker | null): Map<string, Mark> {
  const marks = new Map<string, Mark>();
  const key = reader && speakerKey(reader);
  for (const event of eventsOf(events, "viewed")) {
    if (speakerKey(event) !== key) continue;
    for (const { path, oldPath = null, changeId } of event.files) {
      if (changeId === null) marks.delete(path);
      else marks.set(path, { path, oldPath, changeId, fingerprint: event.fingerprint });
    }
  }
  return marks;
}
