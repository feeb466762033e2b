import {
  type Anchor,
  placed,
  type Placement,
  quotedLines,
  unplaced,
} from "../../core/anchor/anchor.ts";
import { type FileChange, needsWiderSearch, reanchor } from "../../core/anchor/reanchor.ts";
import { type Excerpt, type FileContent, wholeText } from "../../core/changeset/content.ts";
import { groupBy, once } from "../../core/collections.ts";
import type { Finding } from "../../core/review/recorded.ts";
import { hasCommit } from "../../io/git/history.ts";
import { type Change, type Files, readBlob, Snapshot } from "../../io/git/snapshot.ts";
import type { OpenReview } from "./open.ts";

/** Larger files are generated ones, and are not searched for code that moved. */
const SEARCHED_BYTES = 1024 * 1024;

interface Elsewhere {
  changes: Change[];
  texts: () => Promise<FileChange[]>;
}

/**
 * Works out where anchors are in `files`, reading what re-anchoring needs.
 * @param now the content at each anchor's own path
 */
export async function followAnchors(
  open: OpenReview,
  files: Files,
  now: ReadonlyMap<string, FileContent>,
  anchors: readonly Anchor[],
): Promise<Map<Anchor, Finding>> {
  const findings = new Map<Anchor, Finding>();
  const searches = new Map<string | null, Promise<Elsewhere>>();
  const elsewhere = (commit: string | null) => {
    if (!searches.has(commit)) searches.set(commit, changedSince(open, files, commit));
    return searches.get(commit) as Promise<Elsewhere>;
  };
  const groups = groupBy(anchors, ({ path, blob }) => `${blob} ${path}`).values();
  await Promise.all(
    [...groups].map(async (group) => {
      const [{ path, blob, commit }] = group as [Anchor];
      const lines =
        blob === null ? null : wholeText((await readBlob(open.repo, blob)) ?? undefined);
      const after = wholeText(now.get(path));
      const here = after && { path, before: lines, after };
      const run = async (some: Anchor[], old: Excerpt) => {
        let placements = reanchor(some, old, here);
        if (placements.some(needsWiderSearch)) {
          const others = (await (await elsewhere(commit)).texts()).filter(
            (file) => file.path !== path,
          );
          placements = reanchor(some, old, here, others);
        }
        some.forEach((anchor, index) =>
          findings.set(anchor, { placement: placements[index] as Placement, partial: !lines }),
        );
      };
      if (lines) return run(group, { start: 1, lines });
      for (const anchor of group) {
        const quoted = quotedLines(anchor);
        if (quoted) await run([anchor], quoted);
        else
          findings.set(anchor, {
            placement: sameContent(anchor, (await elsewhere(commit)).changes),
            partial: false,
          });
      }
    }),
  );
  return findings;
}

/** A file that is not text can only be known again by its id. */
function sameContent(anchor: Anchor, changes: Change[]): Placement {
  const evidence = { method: "rename", score: 1 };
  const copies = changes.filter((change) => !change.old && change.new?.oid === anchor.blob);
  const candidates = copies.map(({ path }) => ({
    path,
    side: anchor.side,
    start: null,
    end: null,
    evidence,
  }));
  const [only] = candidates;
  return only && candidates.length === 1
    ? placed(anchor, only, false, evidence)
    : unplaced("file-gone", candidates);
}

async function changedSince(
  { repo, code }: OpenReview,
  files: Files,
  commit: string | null,
): Promise<Elsewhere> {
  const before =
    commit !== null && (await hasCommit(repo, commit)) ? new Snapshot(repo, commit) : code.old;
  if (!(files instanceof Snapshot) || !(before instanceof Snapshot))
    return { changes: [], texts: () => Promise.resolve([]) };
  const changes = await files.changesSince(before);
  const texts = once(async () => {
    const oids = changes.flatMap((change) => change.new?.oid ?? []);
    const sizes = await repo.objects.sizes(oids.filter((oid) => !files.unstored.has(oid)));
    const sizeOf = (oid = "") => files.unstored.get(oid)?.size ?? sizes.get(oid) ?? Infinity;
    const paths = changes
      .filter((change) => sizeOf(change.new?.oid) <= SEARCHED_BYTES)
      .map(({ path }) => path);
    const [old, now] = await Promise.all([before.read(paths), files.read(paths)]);
    return paths.flatMap((path) => {
      const after = wholeText(now.get(path));
      return after ? [{ path, before: wholeText(old.get(path)), after }] : [];
    });
  });
  return { changes, texts };
}
