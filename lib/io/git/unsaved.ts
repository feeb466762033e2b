import { MODES } from "./object-reader.ts";
import { askOnce, objectId, type Repository } from "./repository.ts";
import { contentOf, sameEntry, Snapshot } from "./snapshot.ts";

/**
 * The files on disk with an editor's unsaved text in place of some. A path that is no file of the
 * snapshot is left out, so that an ignored file never joins the change by being open.
 * @returns `saved` itself if no text differs from its file
 */
export async function withUnsaved(
  repo: Repository,
  saved: Snapshot,
  unsaved: ReadonlyMap<string, string>,
): Promise<Snapshot> {
  const files = new Snapshot(repo, saved.commit, new Map(saved.overlay));
  for (const [oid, content] of saved.unstored) files.unstored.set(oid, content);
  for (const [path, content] of saved.unread) files.unread.set(path, content);
  const replace = async ([path, text]: [string, string]) => {
    const entry = await saved.entry(path);
    if (entry?.mode !== MODES.file && entry?.mode !== MODES.executable) return;
    const onDisk = saved.unstored.get(entry.oid);
    const form = await askOnce(repo, `form ${entry.oid}`, async () =>
      formOf(entry.oid, await (onDisk?.load() ?? repo.objects.blob(entry.oid))),
    );
    // The text of a file that git stores encrypted or in LFS must not reach a note.
    if (!form.isText) return;
    const data = likeStored(text, form);
    const edited = { mode: entry.mode, oid: objectId(repo, "blob", data) };
    if (sameEntry(edited, entry)) return;
    files.hasUnsavedText = true;
    files.overlay.set(path, edited);
    if (sameEntry(edited, await saved.committedEntry(path))) files.overlay.delete(path);
    const [tracked, load] = [onDisk?.tracked ?? true, () => Promise.resolve(data)];
    files.unstored.set(edited.oid, { size: data.length, tracked, onDisk: false, load });
  };
  await Promise.all([...unsaved].map(replace));
  return files.hasUnsavedText ? files : saved;
}

/** How git stores a file. */
function formOf(oid: string, stored: Buffer | null) {
  return {
    isText: !stored || contentOf(oid, stored).kind === "text",
    hasMark: stored?.toString("utf8", 0, 3) === "\ufeff",
    hasReturns: stored?.includes("\r\n") ?? false,
  };
}

/** Git may store other line ends than an editor shows, and editors hide a byte-order mark. */
function likeStored(text: string, { hasMark, hasReturns }: ReturnType<typeof formOf>): Buffer {
  const mark = hasMark && !text.startsWith("\ufeff") ? "\ufeff" : "";
  return Buffer.from(mark + (hasReturns ? text : text.replaceAll("\r\n", "\n")));
}
