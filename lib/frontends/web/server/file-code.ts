// One file as the page draws it. Syntax is worked out here, which keeps the grammars out of the page.
import { browseFile } from "../../../actions/browse.ts";
import { browseBlobs } from "../../../actions/web.ts";
import {
  type ChangedFile,
  type Hunk,
  ObjectId,
  type Side,
} from "../../../core/changeset/changeset.ts";
import { splitLines, wholeText } from "../../../core/changeset/content.ts";
import { decodeExact } from "../../../core/text/raw-bytes.ts";
import type { ReadOptions } from "../../../engine/options.ts";
import { loadHighlighter } from "../../../formats/text/highlight.ts";
import { type FileCode, type Syntax, TOKEN_LETTERS } from "../protocol.ts";
import type { Held } from "./held-code.ts";

/** A larger file is sent only when lines are expanded, and is coloured hunk by hunk. */
const SMALL_CHARACTERS = 128 * 1024;
const COLOURED_LINES = 2000;

/** Pixels only. SVG is text, and is shown as such. */
const IMAGE_TYPES: Record<string, string> = {
  avif: "avif",
  bmp: "bmp",
  gif: "gif",
  ico: "x-icon",
  jpeg: "jpeg",
  jpg: "jpeg",
  png: "png",
  webp: "webp",
};

/** @param whole sends all of the new side, however large */
export async function fileCode(
  { files, fingerprint }: Held,
  { path, whole }: { path: string; whole: boolean },
  options: ReadOptions,
): Promise<FileCode> {
  const file = files.find((it) => it.path === path);
  if (file?.binary) {
    const images = await imagesOf(file, options);
    return { hunks: [], lines: null, syntax: { old: {}, new: {} }, images };
  }
  // A file that is only renamed has no ids in a patch.
  const [old, now] = file?.hunks.length
    ? (await blobsOf(file, options)).map((bytes) => bytes && splitLines(decodeExact(bytes)))
    : [
        null,
        wholeText(
          await browseFile("new", path, { ...options, seen: { fingerprint, blob: null } }).catch(
            () => undefined,
          ),
        ),
      ];
  const hunks = file?.hunks ?? [];
  const lines = whole ? (now ?? null) : ifSmall(now);
  const lastRemoved = hunks.flatMap((it) => it.lines).findLast((it) => it.kind === "removed")?.old;
  const syntax = {
    old: lastRemoved ? await syntaxOf(path, "old", hunks, ifSmall(old?.slice(0, lastRemoved))) : {},
    new: await syntaxOf(path, "new", hunks, lines),
  };
  return { hunks, lines, syntax, images: null };
}

function ifSmall(lines: string[] | null | undefined): string[] | null {
  const size = lines?.reduce((sum, line) => sum + line.length + 1, 0) ?? 0;
  return lines && size <= SMALL_CHARACTERS ? lines : null;
}

/** The old side's bytes and the new side's. A patch from a file may have shortened ids, which name nothing. */
function blobsOf({ oldBlob, newBlob }: ChangedFile, options: ReadOptions) {
  return browseBlobs(
    [oldBlob, newBlob].map((id) => ObjectId.safeParse(id).data ?? null),
    options,
  );
}

async function imagesOf(file: ChangedFile, options: ReadOptions): Promise<FileCode["images"]> {
  const ending = file.path.slice(file.path.lastIndexOf(".") + 1).toLowerCase();
  if (!Object.hasOwn(IMAGE_TYPES, ending)) return null;
  const [old = null, now = null] = (await blobsOf(file, options)).map(
    (bytes) => bytes && `data:image/${IMAGE_TYPES[ending]};base64,${bytes.toString("base64")}`,
  );
  return (old ?? now) ? { old, new: now } : null;
}

/** Colours the whole side if it is given, as a hunk may start inside a comment or a string. */
async function syntaxOf(path: string, side: Side, hunks: readonly Hunk[], whole: string[] | null) {
  const highlight = await loadHighlighter([path]);
  const runs = whole
    ? [{ start: 1, lines: whole }]
    : hunks.map((hunk) => ({
        start: side === "old" ? hunk.oldStart : hunk.newStart,
        lines: hunk.lines.flatMap((line) => (line[side] === null ? [] : line.text)),
      }));
  const syntax: Record<number, Syntax> = {};
  for (const { start, lines } of runs) {
    const step = ifSmall(lines) ? lines.length : COLOURED_LINES;
    for (let from = 0; from < lines.length; from += step) {
      highlight(path, lines.slice(from, from + step)).forEach((tokens, at) => {
        if (!tokens.some(({ kind }) => kind)) return;
        syntax[start + from + at] = tokens
          .map(({ kind, text }) => (kind ? TOKEN_LETTERS[kind] : "_") + text.length)
          .join("");
      });
      // Other calls get their turn while a large file is coloured.
      await new Promise(setImmediate);
    }
  }
  return syntax;
}
