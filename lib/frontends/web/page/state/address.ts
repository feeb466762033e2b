// The addresses of the page: `/review/NAME?tab=&since=&file=&line=&side=&thread=`, and `/` for the inbox.
import type { Side } from "../../../../core/changeset/changeset.ts";
import { compareText } from "../../../../core/collections.ts";
import { lineSpan } from "../../../../core/text/wording.ts";
import { reviewPath, type Scope } from "../../protocol.ts";

/** The inbox with the closed and the archived reviews too. */
export const WHOLE_INBOX = "/?finished=true";

export const TABS = ["changes", "threads", "commits", "history"] as const;
export type Tab = (typeof TABS)[number];

/** What an address points at within a diff. */
export type Spot =
  | { thread: string }
  | { path: string; side?: Side; start?: number | null; end?: number | null };

export interface Address {
  scope: Scope;
  tab?: Tab;
  spot?: Spot | undefined;
}

/** Null for the inbox. */
export function parseAddress({ pathname, searchParams: query }: URL): Address | null {
  const name = /^\/review\/(.+)/.exec(pathname)?.[1];
  if (name === undefined) return null;
  const scope: Scope = { review: decode(name) };
  const since = query.get("since");
  if (since) scope.since = since === "viewed" ? since : Number(since);
  for (const name of ["until", "commit"] as const)
    if (query.get(name)) scope[name] = Number(query.get(name));
  if (query.get("ignoreSpace") === "true") scope.ignoreSpace = true;
  const tab = TABS.find((it) => it === query.get("tab")) ?? "changes";
  return { scope, tab, spot: parseSpot(query) };
}

export function asksForFinished({ searchParams }: URL): boolean {
  return searchParams.get("finished") === "true";
}

function parseSpot(query: URLSearchParams): Spot | undefined {
  const [thread, path] = [query.get("thread"), query.get("file")];
  if (thread) return { thread };
  if (!path) return undefined;
  const [, start, end = start] = /^([1-9]\d*)(?:-([1-9]\d*))?$/.exec(query.get("line") ?? "") ?? [];
  const side = query.get("side") === "old" ? "old" : "new";
  return start ? { path, side, start: Number(start), end: Number(end) } : { path };
}

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function hrefOf({ scope: { review, ...view }, tab, spot }: Address): string {
  const query = new URLSearchParams();
  if (tab && tab !== "changes") query.set("tab", tab);
  for (const [name, value] of Object.entries(view).sort(([a], [b]) => compareText(a, b)))
    if (value) query.set(name, `${value}`);
  if (spot && "thread" in spot) query.set("thread", spot.thread);
  else if (spot) {
    query.set("file", spot.path);
    if (spot.start) query.set("line", lineSpan(spot.start, spot.end ?? spot.start));
    if (spot.start && spot.side === "old") query.set("side", "old");
  }
  return reviewPath(review) + (query.size > 0 ? `?${query}`.replaceAll("%2F", "/") : "");
}

export function sameScope(a: Scope, b: Scope): boolean {
  return hrefOf({ scope: a }) === hrefOf({ scope: b });
}
