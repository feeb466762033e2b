import type { ChangedFile } from "../../core/changeset/changeset.ts";
import { parsePatch } from "./parse.ts";

const GIT_FILE = /(?<=\n)(?=diff --git )/;
const PLAIN_FILE = /(?<=\n)(?=--- .*\r?\n\+\+\+ .*\r?\n@@)/;

/** The parts of a patch that are about the wanted files, byte for byte. */
export function selectSections(patch: Buffer, wanted: (file: ChangedFile) => boolean): Buffer {
  const text = patch.toString("latin1");
  const sections = text
    .split(/(^|\n)diff --git /.test(text) ? GIT_FILE : PLAIN_FILE)
    .map((section) => Buffer.from(section, "latin1"));
  return Buffer.concat(sections.filter((it) => parsePatch(it.toString()).files.some(wanted)));
}
