import { exportReview } from "../../lib/actions/export.ts";
import { importFile } from "../../lib/actions/import.ts";
import { showReview } from "../../lib/actions/show.ts";

export const PATCH = [
  "diff --git a/greet.js b/greet.js",
  "--- a/greet.js",
  "+++ b/greet.js",
  "@@ -1,3 +1,4 @@",
  " function greet(name) {",
  '-  return "Hello";',
  "+  const word = pick();",
  "+  return word + name;",
  " }",
];

export const leanreview = (comments, more = {}) => ({
  leanreview_review: 1,
  patch: PATCH,
  comments,
  ...more,
});

export const vette = (more = {}) => ({
  title: "Title",
  severity: "blocker",
  codeSummary: "Summary.",
  what: "What.",
  why: "Why.",
  ...more,
});

export const sarifResult = (ruleId, startLine, more = {}, uri = "a.ts") => ({
  ruleId,
  message: { text: `Breaks ${ruleId}` },
  locations: [{ physicalLocation: { artifactLocation: { uri }, region: { startLine } } }],
  ...more,
});

export const sarif = (results, more = {}) => ({
  version: "2.1.0",
  runs: [{ tool: { driver: { name: "lint" } }, results, ...more }],
});

/** Imports in process. The result also has the warnings, and `counts`: added, updated and unchanged. */
export async function bring(repo, file, options = {}) {
  const warnings: string[] = [];
  const content = typeof file === "string" || Buffer.isBuffer(file) ? file : JSON.stringify(file);
  const result = await importFile(content, {
    ...repo.options,
    onWarning: (it) => warnings.push(it),
    ...options,
  });
  return { ...result, warnings, counts: [result.added, result.updated, result.unchanged] };
}

export async function exported(repo, format, options = {}) {
  return JSON.parse((await exportReview(format, { ...repo.options, ...options })).content);
}

export async function notesOf(repo, review?) {
  return (await showReview({ ...repo.options, review })).notes;
}

export function placeOf({ anchor }) {
  const { path, side, start, end } = anchor?.current ?? {};
  if (!path) return anchor ? "unplaced" : "review";
  return `${side === "old" ? "old " : ""}${path}${start ? `:${start}` : ""}${end === start ? "" : `-${end}`}`;
}

/** The code and message of the error that a promise fails with. */
export function refusal(promise) {
  return promise.then(
    () => "no error",
    (error) => `${error.code} ${error.message}`,
  );
}

/** What leanreview leaves of a file when it saves it: only the fields that it knows. */
export function savedByLeanreview(file) {
  const known =
    "leanreview_review title summary patch comments id author path side start_line end_line body state snippet at replies";
  return JSON.parse(JSON.stringify(file, known.split(" ")));
}
