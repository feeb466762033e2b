import type {
  Finding,
  Run as OwnRun,
  Replacement,
  Report,
  Span,
} from "../../core/import/finding.ts";
import type { Severity } from "../../core/review/event.ts";
import { unsupportedVersion } from "../foreign-values.ts";
import { isRecord } from "../text/json.ts";
import { validate } from "../text/validate.ts";
import { unitOf } from "./columns.ts";
import {
  type ArtifactLocation,
  type Fix,
  Log,
  type Region,
  type Result,
  type Rule,
  type Run,
} from "./sarif-log.ts";

const SEVERITY: Record<NonNullable<Result["level"]>, Severity> = {
  error: "high",
  warning: "medium",
  note: "low",
  none: "note",
};
/** How many `uriBaseId`s are followed, as they may name each other in a ring. */
const MOST_BASES = 16;

export function readSarif(json: unknown, subject: string): Report {
  if (isRecord(json) && typeof json.version === "string" && json.version !== "2.1.0")
    throw unsupportedVersion("SARIF", json.version, "2.1.0");
  return { format: "sarif", runs: (validate(Log, json, subject).runs ?? []).map(readRun) };
}

function readRun(run: Run, runIndex: number): OwnRun {
  const { driver, extensions } = run.tool;
  const rules = [...(extensions ?? []), driver].flatMap((component) => component.rules ?? []);
  const byId = new Map(rules.map((rule) => [rule.id, rule]));
  const ruleOf = ({ ruleId, ruleIndex, rule }: Result) => {
    const component = extensions?.[rule?.toolComponent?.index ?? -1] ?? driver;
    return component.rules?.[ruleIndex ?? rule?.index ?? -1] ?? byId.get(ruleId ?? rule?.id ?? "");
  };
  const failed = run.invocations?.some(({ executionSuccessful }) => executionSuccessful === false);
  const declared = run.columnKind && (run.columnKind === "utf16CodeUnits" ? "utf16" : "codePoints");
  const automation = run.automationDetails?.id ?? "";
  return {
    tool: driver.name,
    category: automation.slice(0, Math.max(0, automation.lastIndexOf("/"))) || null,
    complete: Boolean(run.results) && !failed,
    unit: declared ?? unitOf(driver.name, "utf16"),
    findings: (run.results ?? []).flatMap((result, index) =>
      result.kind === "pass" || result.kind === "notApplicable" || result.baselineState === "absent"
        ? []
        : readResult(run, result, ruleOf(result), `runs[${runIndex}].results[${index}]`),
    ),
  };
}

function readResult(run: Run, result: Result, rule: Rule | undefined, item: string): Finding {
  const { artifactLocation, region } = result.locations?.[0]?.physicalLocation ?? {};
  const isRemark = (result.kind ?? "fail") !== "fail";
  const suppressions = result.suppressions ?? [];
  return {
    item,
    rule: result.ruleId ?? result.rule?.id ?? rule?.id ?? null,
    url: rule?.helpUri ?? null,
    message: messageOf(run, result, rule),
    severity:
      SEVERITY[
        isRemark ? "none" : (result.level ?? rule?.defaultConfiguration?.level ?? "warning")
      ],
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

function messageOf({ tool }: Run, { message }: Result, rule: Rule | undefined): string {
  const { id, arguments: values } = message;
  const named = id ? [rule?.messageStrings?.[id], tool.driver.globalMessageStrings?.[id]] : [];
  const template = [message, ...named, rule?.shortDescription]
    .map((it) => it?.markdown || it?.text)
    .find(Boolean);
  if (!template || !values) return template ?? "";
  // Each value goes in a few times at most, so that a small file cannot make a huge message.
  let room = 4 * values.reduce((sum, value) => sum + value.length, template.length);
  return template.replace(/\{\{|\}\}|\{(\d+)\}/g, (mark, index?: string) => {
    const value = index === undefined ? mark.charAt(0) : (values[Number(index)] ?? mark);
    return (room -= value.length) < 0 ? mark : value;
  });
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
