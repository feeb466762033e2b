import { fenced } from "../../core/text/fences.ts";
import { escapeHtml } from "../text/markdown.ts";
import type { VetteComment, VetteSeverity } from "./payload.ts";

const LABELS: Record<VetteSeverity, string> = {
  blocker: "🔴 **Blocker**",
  recommended: "🟡 **Recommended**",
  note: "🔵 **Note**",
};

export const SECTIONS = [
  ["codeSummary", "Code summary"],
  ["what", "What"],
  ["why", "Why"],
  ["evidence", "Evidence"],
  ["testCode", "Regression test"],
  ["fixBoundary", "Fix boundary"],
] as const;

/** The comment as vette posts it, but with a fence that the test's own backticks cannot close. */
export function renderVette(comment: VetteComment): string {
  const opening = `<details>\n  <summary>${escapeHtml(comment.title)}</summary>`;
  return [LABELS[comment.severity], opening, ...sections(comment), "</details>"].join("\n\n");
}

/** The comment as a note's body: the same sections, without the markup that only a forge draws. */
export function renderVetteNote(comment: VetteComment): string {
  return [comment.title, ...sections(comment)].join("\n\n");
}

function sections(comment: VetteComment): string[] {
  return SECTIONS.flatMap(([field, heading]) => {
    const text = comment[field];
    if (text === undefined) return [];
    return `## ${heading}\n${field === "testCode" ? fenced(text) : text}`;
  });
}
