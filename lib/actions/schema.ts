import * as z from "zod/mini";
import { ReviewError } from "../core/error.ts";
import { FindingsChecked, FindingsPosted, Posted, Pulled } from "../core/forge/results.ts";
import { Decision, Verdict } from "../core/review/event.ts";
import { Batch } from "../core/review/note-input.ts";
import { NotesWritten, SCHEMA, Shown } from "../core/review/view.ts";
import { PastThreads } from "../core/team/past.ts";
import { CodeContext } from "../formats/context/code.ts";
import { Failure } from "../formats/context/failure.ts";
import { Manifest } from "../formats/context/manifest.ts";
import { ThreadContext } from "../formats/context/threads.ts";
import { toJsonSchema } from "../formats/text/json-schema.ts";
import { Answer, Answers } from "./answer.ts";
import { Applied } from "./apply.ts";
import { Archived } from "./archive.ts";
import { Checked } from "./check.ts";
import { CheckedOut } from "./checkout.ts";
import { LandedClosed } from "./close-landed.ts";
import { Closed } from "./close.ts";
import { CommitList } from "./commits.ts";
import { Completion } from "./completion.ts";
import { Deleted } from "./delete.ts";
import { ReviewDiff } from "./diff.ts";
import { Diagnosis } from "./doctor.ts";
import { Exported } from "./export.ts";
import { Imported } from "./import.ts";
import { AppraiseImported } from "./import-appraise.ts";
import { Inbox } from "./inbox.ts";
import { ReviewList } from "./list.ts";
import { ReviewLog } from "./log.ts";
import { Overruled } from "./overrule.ts";
import { Refreshed } from "./refresh.ts";
import { ReviewRequested } from "./request.ts";
import { Searched } from "./search.ts";
import { SetUp } from "./setup.ts";
import { VsCodeSetUp } from "./setup-vscode.ts";
import { Skill } from "./skill.ts";
import { Started } from "./start.ts";
import { ReviewStatus } from "./status.ts";
import { Synced } from "./sync.ts";
import { VerdictGiven } from "./verdict.ts";
import { Viewed } from "./viewed.ts";
import { Waited } from "./wait.ts";
import { WebAddress } from "./web.ts";
import { Withdrawn } from "./withdraw.ts";

export const SchemaList = z.object({
  schema: z.literal(SCHEMA),
  schemas: z.array(z.object({ name: z.string(), description: z.string() })),
});
export type SchemaList = z.infer<typeof SchemaList>;

const PrintedPatch = z.object({
  schema: z.literal(SCHEMA),
  encoding: z.enum(["utf8", "base64"]),
  patch: z.string(),
});

const PrintedExport = z.union([
  Exported,
  z.extend(z.omit(Exported, { content: true }), { file: z.string() }),
]);

type Entry = [name: string, { description: string; schema: z.ZodMiniType }];

const entry = (name: string, description: string, schema: z.ZodMiniType): Entry => [
  name,
  { description, schema },
];
const outputOf = (commands: readonly string[], schema: z.ZodMiniType) =>
  commands.map((name) => entry(name, `What \`${name} --json\` prints`, schema));

/** Every input and output. An output has the name of its command. */
export const SCHEMAS = new Map([
  entry("batch", "What `add --batch` reads", z.union([Batch, Batch.shape.notes])),
  entry("error", "What any command prints under `--json` when it fails", Failure),
  entry("answers", "What `answer` reads", z.union([Answers, z.array(Answer)])),
  entry("context", "What `context` prints", z.union([Manifest, CodeContext, ThreadContext])),
  entry("manifest", "What `context` prints by default", Manifest),
  entry("code", "What `context` prints with `--path`, `--hunk` or `--patch`", CodeContext),
  entry("threads", "What `context` prints with `--open` or `--note`", ThreadContext),
  ...outputOf(["add", "reply", "answer", "edit", ...Decision.options, "move"], NotesWritten),
  ...outputOf(["show"], Shown),
  ...outputOf(["status"], ReviewStatus),
  ...outputOf(["list"], ReviewList),
  ...outputOf(["inbox"], Inbox),
  ...outputOf(["request"], ReviewRequested),
  ...outputOf(["blame"], PastThreads),
  ...outputOf(["search"], Searched),
  ...outputOf(["log"], ReviewLog),
  ...outputOf(["start"], Started),
  ...outputOf(["refresh"], Refreshed),
  ...outputOf(["close"], Closed),
  entry("close-landed", "What `close --landed --json` prints", LandedClosed),
  ...outputOf(["checkout"], CheckedOut),
  ...outputOf(["delete"], Deleted),
  ...outputOf(["setup"], SetUp),
  entry("setup-vscode", "What `setup --vscode --json` prints", VsCodeSetUp),
  ...outputOf(["sync"], Synced),
  ...outputOf(["archive"], Archived),
  ...outputOf(["withdraw"], Withdrawn),
  ...outputOf(["doctor"], Diagnosis),
  ...outputOf(["commits"], CommitList),
  ...outputOf(["diff"], ReviewDiff),
  entry("diff-patch", "What `diff --patch --json` prints", PrintedPatch),
  ...outputOf(["viewed"], Viewed),
  ...outputOf(Verdict.options, VerdictGiven),
  ...outputOf(["check"], Checked),
  ...outputOf(["overrule"], Overruled),
  ...outputOf(["apply"], Applied),
  ...outputOf(["import"], Imported),
  entry("import-appraise", "What `import --format appraise --json` prints", AppraiseImported),
  entry(
    "export",
    "What `export --json` prints, with `-o` or for a format that is not JSON",
    PrintedExport,
  ),
  ...outputOf(["post"], Posted),
  entry("post-payload", "What `post` prints for a vette payload", FindingsPosted),
  entry("post-validate", "What `post --validate` prints", FindingsChecked),
  ...outputOf(["pull"], Pulled),
  ...outputOf(["wait"], Waited),
  entry("web", "Each line that `web --json` prints", WebAddress),
  ...outputOf(["completion"], Completion),
  ...outputOf(["skill"], Skill),
  ...outputOf(["schema"], SchemaList),
]);

export function listSchemas(): SchemaList {
  const schemas = [...SCHEMAS].map(([name, { description }]) => ({ name, description }));
  return { schema: SCHEMA, schemas };
}

/** The JSON Schema of one input or output. */
export function jsonSchema(name: string): Record<string, unknown> {
  const found = SCHEMAS.get(name);
  if (!found) {
    throw new ReviewError("usage", `there is no schema '${name}'`, {
      hint: `pick one of ${[...SCHEMAS.keys()].join(", ")}`,
    });
  }
  const { $schema, ...rest } = toJsonSchema(found.schema);
  return { $schema, title: `git review: ${name}`, description: found.description, ...rest };
}
