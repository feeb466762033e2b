import type { Anchor } from "../../../core/anchor/anchor.ts";
import { createAnchor, detachedAnchor } from "../../../core/anchor/create-anchor.ts";
import { excerptOf } from "../../../core/changeset/content.ts";
import type { ForgeDiff, ForgePlace, Position } from "../../../core/forge/model.ts";
import { isRepositoryPath } from "../../../core/path.ts";
import type { Repository } from "../../../io/git/repository.ts";
import { Snapshot } from "../../../io/git/snapshot.ts";

/** What the old side of a pull request is. */
export interface OldSide {
  base: string | null;
  files: ForgeDiff["files"];
}

/**
 * Anchors a thread on the code that it was written on, from where it is followed like any note.
 * That is the commit if this clone has it, else the lines that the forge quotes.
 */
export async function anchorThread(
  repo: Repository,
  position: Position,
  { files, ...oldSide }: OldSide,
): Promise<Anchor | undefined> {
  const { original, current, excerpt, isDoubtful, base = oldSide.base } = position;
  const oldPath = files.find(({ path }) => path === original.path)?.oldPath ?? original.path;
  if (![original.path, oldPath].every(isRepositoryPath)) return undefined;
  const inBase = (target: ForgePlace): ForgePlace => ({
    ...target,
    side: "old",
    path: oldPath,
    commit: base ?? "",
  });
  const onSide = (target: ForgePlace) => (target.side === "old" ? inBase(target) : target);
  const written = onSide(original);
  const { start, end } = written;
  const quote = { id: "", kind: "partial" as const, runs: excerpt ? [excerpt] : [] };
  const quoted = start && end && excerptOf(quote, start, end)?.lines.join("\n");

  const targets = [written, current && onSide(current), start === null && inBase(original)];
  for (const target of targets) {
    if (!target || target.commit === "") continue;
    const content = (await new Snapshot(repo, target.commit).read([target.path])).get(target.path);
    const anchor =
      content && createAnchor(target, content, { commit: target.commit, hunkFingerprint: null });
    // The base may have moved since, and then holds other lines at that place.
    const isSure = target.side === "new" && !isDoubtful;
    if (anchor && (isSure || anchor.text === (quoted ?? anchor.text))) return anchor;
  }
  const known = {
    commit: (original.side === "new" && !isDoubtful && original.commit) || null,
    hunkFingerprint: null,
  };
  const fromQuote = createAnchor(written, quote, known);
  return fromQuote ? { ...fromQuote, blob: null } : { ...detachedAnchor(written), ...known };
}
