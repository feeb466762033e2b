import * as z from "zod/mini";
import type { Finding, Report, Span } from "../../core/import/finding.ts";
import { validate } from "../text/validate.ts";
import { certainly } from "./columns.ts";

const text = z.nullish(z.string());
const number = z.nullish(z.int());

const Message = z.object({
  ruleId: text,
  severity: z.literal([0, 1, 2]),
  fatal: z.nullish(z.boolean()),
  message: z.string(),
  line: number,
  column: number,
  endLine: number,
  endColumn: number,
  fix: z.nullish(z.object({ range: z.tuple([z.int(), z.int()]), text: z.string() })),
  suggestions: z.nullish(z.array(z.object({ desc: text }))),
});
type Message = z.infer<typeof Message>;

const Results = z.array(
  z.object({
    filePath: z.string(),
    messages: z.array(Message),
    suppressedMessages: z.nullish(z.array(Message)),
    source: text,
    /** The file after `--fix`, which the remaining messages then count in. */
    output: text,
  }),
);

/** Reads what `eslint --format json` and `json-with-metadata` write. */
export function readEslint(json: unknown, subject: string, producer: string | undefined): Report {
  const listed = z.object({ results: z.array(z.unknown()) }).safeParse(json).data?.results;
  const files = validate(Results, listed ?? json, subject);
  const findings = files.flatMap((file, at) =>
    (["messages", "suppressedMessages"] as const).flatMap((list) =>
      (file[list] ?? []).map((message, index): Finding => ({
        ...findingOf(file.filePath, message),
        item: `[${at}].${list}[${index}]`,
        suppressed: list === "suppressedMessages",
      })),
    ),
  );
  const sources = files.flatMap(({ filePath, source, output }) => {
    const read = output ?? source;
    return typeof read === "string" ? [[filePath, read] as const] : [];
  });
  const run = {
    tool: producer ?? "ESLint",
    category: null,
    complete: true,
    // With `--quiet`, a clean run lists no file.
    targets: files.length > 0 ? files.map(({ filePath }) => filePath) : undefined,
    sources: new Map(sources),
    counting: certainly({ unit: "utf16", countsMark: false }),
    findings,
  };
  return { format: "eslint", runs: [run] };
}

function findingOf(path: string, message: Message): Omit<Finding, "item" | "suppressed"> {
  const { ruleId: rule = null, fix, suggestions } = message;
  const [from = -1, to = -1] = fix?.range ?? [];
  const span = { offset: from, length: to - from, inBytes: false };
  // ESLint's "suggestions" may change what the code does, so `--fix` leaves them to a person.
  const choices = (suggestions ?? []).flatMap(({ desc }) => (desc ? `- ${desc}` : []));
  return {
    rule,
    url: rule && /^[a-z-]+$/.test(rule) ? `https://eslint.org/docs/latest/rules/${rule}` : null,
    message: message.message,
    detail: choices.join("\n") || undefined,
    severity: message.fatal || message.severity === 2 ? "high" : "medium",
    path,
    span: spanOf(message),
    isFatal: message.fatal ?? undefined,
    // A range from -1 removes the byte-order mark, which no suggestion can.
    fixes: fix ? [from < 0 ? [] : [{ path, span, text: fix.text }]] : [],
    fingerprints: {},
  };
}

function spanOf({ line, column, endLine, endColumn }: Message): Span | null {
  if (!line || line < 1) return null;
  return {
    start: { line, column: column || undefined },
    end: { line: Math.max(line, endLine ?? 0), column: endColumn || undefined },
  };
}
