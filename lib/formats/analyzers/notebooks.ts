import type { Finding, Run } from "../../core/import/finding.ts";

/** Ruff numbers a notebook's lines within their cell, so its findings there are on the file, without fixes. */
export function withoutCellLines(run: Run): Run {
  if (run.tool.toLowerCase() !== "ruff") return run;
  const onFile = (finding: Finding): Finding => {
    const { path, span } = finding;
    if (!path?.endsWith(".ipynb") || !span || !("start" in span)) return finding;
    return { ...finding, span: null, fixes: [], detail: `On line ${span.start.line} of a cell.` };
  };
  return { ...run, findings: run.findings.map(onFile) };
}
