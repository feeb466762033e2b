// Reviews made of events alone, for the rules that need no repository.
import { createAnchor } from "../../lib/core/anchor/create-anchor.ts";
import { textContent } from "../../lib/core/changeset/content.ts";
import { fold } from "../../lib/core/review/fold.ts";
import { encodeEvent } from "../../lib/formats/store/stored-review.ts";

const speaker = (name, kind) => ({
  author: { name, email: `${name.toLowerCase()}@example.com` },
  provenance: { kind, producer: null },
});

export const SPEAKERS = {
  author: speaker("Author", "human"),
  reviewer: speaker("Reviewer", "human"),
  agent: speaker("Agent", "agent"),
  analyzer: speaker("Analyzer", "analyzer"),
  imported: speaker("Imported", "import"),
};

export const anchorOn = (text, start, end = start) =>
  createAnchor({ path: "a.ts", side: "new", start, end }, textContent("a".repeat(40), text), {
    commit: null,
    hunkFingerprint: null,
  });

/**
 * Folds events that follow one another. Each is `[speaker, fields]`; one that is about a note is about the first.
 */
export function reviewOf(...steps) {
  const at = "2020-01-01T00:00:00Z";
  const source = { kind: "branch", branch: "topic" };
  const entries = [encodeEvent({ type: "start", source, parents: [], at, ...SPEAKERS.author })];
  for (const [name, fields] of steps) {
    const rest =
      fields.type === "note"
        ? { body: "Why?", severity: "note", kind: "comment" }
        : { note: entries[1]?.id };
    entries.push(
      encodeEvent({ parents: [entries.at(-1).id], at, ...SPEAKERS[name], ...rest, ...fields }),
    );
  }
  return fold("topic-000000", entries);
}

export const threadOf = (...steps) => reviewOf(...steps).notes[0];
