import { isRecord } from "../../core/collections.ts";
import type {
  Finding,
  Run as OwnRun,
  Replacement,
  Report,
  Span,
} from "../../core/import/finding.ts";
import type { Severity } from "../../core/review/event.ts";
import { unsupportedVersion } from "../foreign-values.ts";
import { validate } from "../text/validate.ts";
import { sarifCounting } from "./columns.ts";
import {
  type ArtifactLocation,
  type Fix,
  type Location,
  Log,
  type Reference,
  type Region,
  type Result,
  type Rule,
  type Run,
} from "./sarif-log.ts";
import { messageOf } from "./sarif-message.ts";

const SEVERITY: Record<NonNullable<Result["level"]>, Severity> = {
  error: "high",
  warning: "medium",
  note: "low",
  none: "note",
};
/** The least `security-severity` of each severity, as CVSS rates scores. */
const SCORES: [number, Severity][] = [
  [9, "critical"],
  [7, "high"],
  [4, "medium"],
  [0.1, "low"],
];
/** How many `uriBaseId`s are followed, as they may name each other in a ring. */
const MOST_BASES = 16;

export function readSarif(json: unknown, subject: string): Report {
  if (isRecord(json) && typeof json.version === "string" && json.version !== "2.1.0")
    throw unsupportedVersion("SARIF", json.version, "2.1.0");
  return { format: "sarif", runs: (validate(Log, json, subject).runs ?? []).map(readRun) };
}

function readRun(run: Run, runIndex: number): OwnRun {
  const { driver } = run.tool;
  const invocations = run.invocations ?? [];
  const ruleOf = ruleFinder(run);
  const results = (run.results ?? []).flatMap((result, index) => {
    const { kind, baselineState, ruleId, ruleIndex, rule } = result;
    if (kind === "pass" || kind === "notApplicable" || baselineState === "absent") return [];
    const reference = { ...rule, id: ruleId ?? rule?.id, index: ruleIndex ?? rule?.index };
    return readResult(run, result, ruleOf(reference), `runs[${runIndex}].results[${index}]`);
  });
  const artifacts = (run.artifacts ?? []).flatMap(({ location, roles, contents }) => {
    const path = location && pathOf(run, location);
    return path ? { path, isTarget: roles?.includes("analysisTarget"), text: contents?.text } : [];
  });
  const targets = artifacts.filter((it) => it.isTarget).map((it) => it.path);
  const target = targets.length === 1 ? targets[0] : undefined;
  const automation = run.automationDetails?.id ?? "";
  const command = invocations.flatMap((it) => it.arguments ?? []);
  return {
    tool: driver.name,
    category: automation.slice(0, Math.max(0, automation.lastIndexOf("/"))) || null,
    complete: Boolean(run.results) && invocations.every((it) => it.executionSuccessful !== false),
    targets: targets.length > 0 ? targets : undefined,
    sources: new Map(artifacts.flatMap(({ path, text }) => (text ? [[path, text]] : []))),
    isFromRoot: run.results?.some((it) => artifactOf(it.locations?.[0])?.uriBaseId),
    counting: sarifCounting(driver.name, run.columnKind, command),
    findings: [...results, ...fatalErrors(run, runIndex)].map((it) => ({ ...it, target })),
  };
}

/** Looks a rule up, with the level that the invocation gave it in place of its default. */
function ruleFinder({ tool: { driver, extensions }, invocations }: Run) {
  const rules = [...(extensions ?? []), driver].flatMap((component) => component.rules ?? []);
  const byId = new Map(rules.map((rule) => [rule.id, rule]));
  const find = ({ id, index, toolComponent }: Reference) => {
    const component = extensions?.[toolComponent?.index ?? -1] ?? driver;
    return component.rules?.[index ?? -1] ?? byId.get(id ?? "");
  };
  const overrides = new Map(
    (invocations ?? [])
      .flatMap((it) => it.ruleConfigurationOverrides ?? [])
      .map(({ descriptor, configuration }) => [find(descriptor) ?? descriptor.id, configuration]),
  );
  return (reference: Reference): Rule | undefined => {
    const rule = find(reference);
    const override = overrides.get(rule ?? reference.id ?? "");
    return override?.level ? { ...rule, defaultConfiguration: override } : rule;
  };
}

/** The errors that kept the tool from reading a file. ESLint reports a parse error only in this way. */
function fatalErrors(run: Run, runIndex: number): Finding[] {
  return (run.invocations ?? []).flatMap((invocation, at) =>
    (["toolConfigurationNotifications", "toolExecutionNotifications"] as const).flatMap((list) =>
      (invocation[list] ?? []).flatMap(({ level, message, locations, descriptor }, index) => {
        if (level !== "error" || !artifactOf(locations?.[0])) return [];
        const result = { level, message: message ?? {}, locations, ruleId: descriptor?.id };
        const item = `runs[${runIndex}].invocations[${at}].${list}[${index}]`;
        return { ...readResult(run, result, undefined, item), isFatal: true };
      }),
    ),
  );
}

function readResult(run: Run, result: Result, rule: Rule | undefined, item: string): Finding {
  const { gitReview } = result.properties ?? {};
  // An export from here lends a file to a note on the whole review.
  const location = isRecord(gitReview) && gitReview.general ? undefined : result.locations?.[0];
  const { artifactLocation, region } = location?.physicalLocation ?? {};
  const suppressions = result.suppressions ?? [];
  const linked = (id: number) => {
    const all = [...(result.relatedLocations ?? []), ...(result.locations ?? [])];
    const related = all.find((it) => it.id === id);
    const { artifactLocation: file, region: lines } = related?.physicalLocation ?? {};
    return related && [file && pathOf(run, file), lines?.startLine].filter(Boolean).join(":");
  };
  return {
    item,
    rule: result.ruleId ?? result.rule?.id ?? rule?.id ?? null,
    url: rule?.helpUri ?? null,
    message: messageOf(run, result.message, rule, linked),
    severity: severityOf(result, rule),
    path: artifactLocation ? pathOf(run, artifactLocation) : null,
    span: region ? spanOf(region) : null,
    fixes: (result.fixes ?? []).map((fix) => replacementsOf(run, fix)),
    fingerprints: { ...result.partialFingerprints, ...result.fingerprints },
    suppressed:
      suppressions.length > 0 &&
      !suppressions.some(({ status }) => status === "underReview" || status === "rejected"),
    fields: result.properties ? { properties: result.properties } : undefined,
  };
}

/** By the security score, if there is one, else by the level. No score makes an error less than high. */
function severityOf({ kind, level: own, properties }: Result, rule: Rule | undefined): Severity {
  if ((kind ?? "fail") !== "fail") return SEVERITY.none;
  const level = own ?? rule?.defaultConfiguration?.level ?? "warning";
  const given = properties?.["security-severity"] ?? rule?.properties?.["security-severity"];
  const score = typeof given === "string" || typeof given === "number" ? Number(given) : 0;
  const scored = SCORES.find(([least]) => score >= least)?.[1];
  return scored && (level !== "error" || scored === "critical") ? scored : SEVERITY[level];
}

function artifactOf(location: Location | undefined) {
  return location?.physicalLocation?.artifactLocation;
}

function pathOf(run: Run, given: ArtifactLocation): string | null {
  const location = given.uri ? given : run.artifacts?.[given.index ?? -1]?.location;
  if (!location?.uri) return null;
  let { uri, uriBaseId } = location;
  for (
    let step = 0;
    uriBaseId && step < MOST_BASES && !/^([a-z][a-z\d+.-]*:|\/)/i.test(uri);
    step++
  ) {
    const base = run.originalUriBaseIds?.[uriBaseId];
    if (base?.uri) uri = `${base.uri.replace(/\/?$/, "/")}${uri}`;
    uriBaseId = base?.uriBaseId;
  }
  const path = uri.replace(/^file:(\/\/[^/]*(?=\/))?/i, "");
  return path.replace(/(%[0-9a-f]{2}){1,4096}/gi, (run) =>
    Buffer.from(run.replaceAll("%", ""), "hex").toString(),
  );
}

function spanOf(region: Region): Span | null {
  const counted = (value: number | null | undefined) => (value && value > 0 ? value : undefined);
  const line = counted(region.startLine);
  if (line) {
    return {
      start: { line, column: counted(region.startColumn) },
      end: { line: Math.max(line, region.endLine ?? 0), column: counted(region.endColumn) },
    };
  }
  const inBytes = (region.charOffset ?? -1) < 0;
  const offset = (inBytes ? region.byteOffset : region.charOffset) ?? -1;
  const length = counted(inBytes ? region.byteLength : region.charLength) ?? 0;
  return offset < 0 ? null : { offset, length, inBytes };
}

/** A fix's edits. Empty for one that cannot be understood whole. */
function replacementsOf(run: Run, { artifactChanges }: Fix): Replacement[] {
  const all = artifactChanges.flatMap(({ artifactLocation, replacements }) =>
    replacements.map(({ deletedRegion, insertedContent }) => {
      const [path, span] = [pathOf(run, artifactLocation), spanOf(deletedRegion)];
      const text = insertedContent?.text ?? (insertedContent?.binary ? null : "");
      return path && span && text !== null ? { path, span, text } : null;
    }),
  );
  return all.every((it) => it !== null) ? all : [];
}
