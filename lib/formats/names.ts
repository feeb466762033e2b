/** What `import` reads from a file. */
export const FILE_FORMATS = [
  "leanreview",
  "mire",
  "vette",
  "sarif",
  "rdjson",
  "rdjsonl",
  "eslint",
  "lines",
  "review",
] as const;
export type FileFormat = (typeof FILE_FORMATS)[number];

export const EXPORT_FORMATS = [
  "leanreview",
  "mire",
  "vette",
  "sarif",
  "markdown",
  "html",
  "quickfix",
  "review",
] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];
