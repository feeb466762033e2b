// An id hashes only a name, so two clones can start one review for unrelated branches of that name.
// This tells their events apart again. A "work" is the events of one such branch.
import { continues, shortHash } from "../changeset/sketch.ts";
import { groupBy } from "../collections.ts";
import type { Entry, Event, EventOf } from "./event.ts";
import { eventsOf } from "./fold.ts";
import { commentId } from "./ids.ts";
import { inFoldOrder } from "./order.ts";
import { speakerKey } from "./speaker.ts";

type VersionEvent = EventOf<"version">;

export function eventsIn(entries: readonly Entry[]): Event[] {
  return entries.flatMap(({ event }) => event ?? []);
}

/** Whether a version has commits that its base lacks. */
export function hasCommits({ base, head }: Pick<VersionEvent, "base" | "head">): boolean {
  return head !== null && head !== base;
}

/** Whether the branch had been at `commit` by the time of this version. */
export function cameAfter({ head, sketch }: VersionEvent, commit: string): boolean {
  const known = [...(sketch?.commits ?? []), ...(sketch?.earlier ?? [])];
  return head !== commit && known.includes(shortHash(commit));
}

/** A review's events in groups that nothing stored shows to be about the same change. Nearly always one. */
export function splitWorks<Item extends Entry>(id: string, entries: readonly Item[]): Item[][] {
  if (entries.filter(({ event }) => event?.type === "start").length < 2) return [[...entries]];
  let works: Item[][] = [];
  for (const own of byStart(id, inFoldOrder(entries))) {
    const same = works.filter((other) => areRelated(own, other));
    works = [...works.filter((other) => !same.includes(other)), [...same.flat(), ...own]];
  }
  return works;
}

/**
 * The events of a review that has one start, grouped by the version that they were written on. Those that
 * belong to no version, as the start does, are left out.
 */
export function splitVersions<Item extends Entry>(id: string, entries: readonly Item[]): Item[][] {
  const versionOf = new Map<string, string | undefined>();
  const groups = groupBy(inFoldOrder(entries), (entry) => {
    const { event, parents } = entry;
    const before = parents.map((it) => versionOf.get(it)).find(Boolean);
    const version = event?.type === "version" ? event.fingerprint : before;
    versionOf.set(entry.id, version);
    if (event?.type === "note") versionOf.set(commentId(id, event), version);
    if (event && ["start", "describe", "close"].includes(event.type)) return undefined;
    return versionOf.get(noteOf(event)) ?? version;
  });
  groups.delete(undefined);
  return [...groups.values()];
}

/**
 * Groups events by the start that they descend from. A reply goes with its note. An event whose writer had
 * seen several starts goes with the commit that it names, else with what that speaker wrote before.
 */
function byStart<Item extends Entry>(id: string, ordered: readonly Item[]): Item[][] {
  const first = ordered.find(({ event }) => event?.type === "start")?.id ?? "";
  const seen = new Map<string, ReadonlySet<string>>();
  /** By the id of a note or a commit, or by a speaker's key. */
  const startOf = new Map<string, string>();
  const groups = groupBy(ordered, ({ id: own, parents, event }) => {
    const inherited = parents.flatMap((parent) => [...(seen.get(parent) ?? [])]);
    const starts = new Set(event?.type === "start" ? [own] : inherited);
    seen.set(own, starts);
    const clues = event ? [commitOf(event), speakerKey(event)].filter(Boolean) : [];
    const guess = starts.size === 1 ? undefined : clues.map((it) => startOf.get(it)).find(Boolean);
    const thread = startOf.get(noteOf(event));
    const start = thread ?? guess ?? [...starts][0] ?? first;
    if (thread === undefined) for (const clue of clues) startOf.set(clue, start);
    if (event?.type === "note") startOf.set(commentId(id, event), start);
    return start;
  });
  return [...groups.values()];
}

function noteOf(event: Event | null): string {
  return (event && "note" in event && event.note) || "";
}

function commitOf(event: Event): string {
  if (event.type === "note") return (event.anchor?.side === "new" && event.anchor.commit) || "";
  return ("head" in event && event.head) || "";
}

function areRelated(one: readonly Entry[], other: readonly Entry[]): boolean {
  const versionsIn = (entries: readonly Entry[]) => eventsOf(eventsIn(entries), "version");
  const theirs = versionsIn(other);
  return versionsIn(one).some((a) => theirs.some((b) => leadsTo(a, b) || leadsTo(b, a)));
}

function leadsTo(a: VersionEvent, b: VersionEvent): boolean {
  if (a.fingerprint === b.fingerprint) return a.pathHashes.length > 0;
  if (a.head !== null && hasCommits(a) && (a.head === b.head || cameAfter(b, a.head))) return true;
  const haveCommonFile = a.pathHashes.some((hash) => b.pathHashes.includes(hash));
  return !!a.sketch && !!b.sketch && continues(a.sketch, b.sketch, haveCommonFile);
}
