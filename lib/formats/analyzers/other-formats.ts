// Well-known reports that are not read, each with the way to make its tool write one that is.
import { isRecord } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";

export interface OtherFormat {
  name: string;
  way: string;
}

const RUFF = "run `ruff check --output-format sarif`";
const SHELLCHECK = "run `shellcheck --format gcc`";
const ESLINT = "run `eslint --format json`";
const BIOME = "run `biome lint --reporter=rdjson`";
const CARGO = "run cargo with `--message-format short`";
const ANY =
  "have the tool write SARIF, rdjson or lines, as `ruff check --output-format sarif`, `eslint --format json` and `shellcheck --format gcc` do";

/** By the fields of the document, or of the first item of a list. `a.b` is `b` in `a`, or in the first of `a`. */
const JSON_FORMATS: [fields: string, name: string, way: string][] = [
  ["filename location.row", "Ruff's JSON", RUFF],
  ["file line level code", "ShellCheck's JSON", SHELLCHECK],
  ["comments.file comments.level", "ShellCheck's JSON", SHELLCHECK],
  ["file line severity hint", "mypy's JSON", "run mypy without `--output json`"],
  ["message-id symbol", "Pylint's JSON", "run `pylint --output-format text`"],
  ["messages statistics", "Pylint's JSON", "run `pylint --output-format text`"],
  [
    "kind locations message",
    "gcc's JSON",
    "run gcc with `-fdiagnostics-format=sarif-file`, or with no such flag",
  ],
  ["summary diagnostics", "Biome's JSON", BIOME],
  ["diagnostics number_of_files", "oxlint's JSON", "run `oxlint --format unix`"],
  ["generalDiagnostics", "Pyright's JSON", "run pyright without `--outputjson`"],
  ["Issues", "golangci-lint's JSON", "run `golangci-lint run --output.sarif.path stdout`"],
  ["results errors paths", "Semgrep's JSON", "run `semgrep --sarif`"],
  ["results.check_id", "Semgrep's JSON", "run `semgrep --sarif`"],
  ["results metrics", "Bandit's JSON", "run `bandit --format sarif`"],
  ["metadata.rubocop_version", "RuboCop's JSON", "run `rubocop --format emacs`"],
  ["source warnings", "Stylelint's JSON", "run `stylelint --formatter unix`"],
  ["reason package_id", "Cargo's JSON", CARGO],
  ["SchemaVersion ArtifactName", "Trivy's JSON", "run `trivy --format sarif`"],
  ["description fingerprint location", "a Code Climate or GitLab Code Quality report", ANY],
];

const TEXT_FORMATS: [sign: RegExp, name: string, way: string][] = [
  [/^\s*(<\?xml[^>]*>\s*)?<checkstyle\b/, "Checkstyle XML", ANY],
  [/^\s*(<\?xml[^>]*>\s*)?<testsuites?\b/, "JUnit XML", ANY],
  [
    /^\s*(<\?xml[^>]*>\s*)?<results\b[^]{0,200}<cppcheck/,
    "Cppcheck's XML",
    "run `cppcheck --template=gcc`",
  ],
  [/^\s*<(\?xml|[a-z][\w:-]*[ >]\s*[<\w])/i, "XML", ANY],
  [/^(error|warning)(\[\w+\])?: .*\r?\n *--> .*\.rs:\d/m, "rustc's long form", CARGO],
  [/^([A-Z]+\d+|[a-z-]+:) .*\r?\n *--> .*:\d/m, "Ruff's full form", RUFF],
  [/^\S.*\r?\n +\d+:\d+ +(error|warning) {2}/m, "ESLint's stylish form", ESLINT],
  [/^\S+ (lint|assist)\/\S+ .*━━━/m, "Biome's default form", BIOME],
  [/^\S.*:\r?\n +\d+:\d+ +[A-Za-z][\w-]+:? /m, "Ruff's grouped form", RUFF],
  [/^##vso\[task\.logissue /m, "Azure Pipelines' annotations", ANY],
  [/^::(error|warning|notice) .*file=/m, "GitHub Actions' annotations", ANY],
];

export function otherJsonFormat(value: unknown): OtherFormat | undefined {
  const first = (it: unknown): unknown => (Array.isArray(it) ? it[0] : it);
  const has = (field: string) =>
    field.split(".").reduce((it: unknown, key) => {
      const item = first(it);
      return isRecord(item) ? item[key] : undefined;
    }, value) !== undefined;
  const [, name, way] = JSON_FORMATS.find(([fields]) => fields.split(" ").every(has)) ?? [];
  return name && way ? { name, way } : undefined;
}

export function otherTextFormat(text: string): OtherFormat | undefined {
  const [, name, way] = TEXT_FORMATS.find(([sign]) => sign.test(text)) ?? [];
  return name && way ? { name, way } : undefined;
}

export function notRead({ name, way }: OtherFormat, subject: string): ReviewError {
  return new ReviewError("invalid_input", `${subject} is ${name}, which cannot be imported`, {
    hint: way,
  });
}
