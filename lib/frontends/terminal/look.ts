import { posix } from "node:path";
import type { Source } from "../../core/changeset/changeset.ts";
import type { Proof, Speaker } from "../../core/review/speaker.ts";
import { PROOF_LABELS } from "../../core/text/labels.ts";
import { placeName, shortId } from "../../core/text/wording.ts";
import type { Palette } from "./palette.ts";
import { safeLine } from "./text.ts";

/** All that drawing depends on besides the data. */
export interface Look {
  paint: Palette;
  /** Infinity where there is no terminal, and nothing is wrapped. */
  columns: number;
  now: number;
  /** The reader's directory below the root. Paths are drawn from there, so that a click opens them. */
  prefix: string;
}

export function pathLabel({ prefix }: Look, path: string): string {
  return safeLine(prefix === "" ? path : posix.relative(`/${prefix}`, `/${path}`));
}

export function placeLabel(
  look: Look,
  place: { path: string; start: number | null; end: number | null },
): string {
  return placeName({ ...place, path: pathLabel(look, place.path) });
}

/** A program's words are marked as such, though it may write under a person's name. */
export function speakerLabel(
  { paint }: Look,
  { author, provenance, proof }: Speaker & { proof?: Proof | undefined },
): string {
  const colour = proof === "verified" ? paint.good : proof === "false" ? paint.bad : paint.caution;
  // Only the address is proved, and the mark names it so that no name can imitate one.
  const mark = proof ? ` ${colour(`<${safeLine(author.email)}, ${PROOF_LABELS[proof]}>`)}` : "";
  const name = paint.strong(safeLine(author.name || author.email).replace(/[<>]/g, "")) + mark;
  if (provenance.kind === "human") return name;
  return `${name} ${paint.agent(`[${provenance.kind}${provenance.producer ? `: ${safeLine(provenance.producer)}` : ""}]`)}`;
}

export function sourceLabel(source: Source): string {
  const revision = (name: string) => safeLine(name.replace(/^[0-9a-f]{40,}$/, shortId));
  switch (source.kind) {
    case "branch":
      return `branch ${safeLine(source.branch)}`;
    case "range":
      return `range ${revision(source.from)}..${revision(source.to)}`;
    case "commit":
      return `commit ${revision(source.commit)}`;
    case "staged":
      return `staged changes${source.branch === null ? "" : ` on ${safeLine(source.branch)}`}`;
    case "patch":
      return `patch${source.label === null ? "" : ` ${safeLine(source.label)}`}`;
  }
}
