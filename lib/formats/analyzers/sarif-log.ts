import * as z from "zod/mini";

// Only what is read. Tools write null for what they leave out, and 0 or -1 for a number they lack.
const text = z.nullish(z.string());
const number = z.nullish(z.int());
const list = <Item extends z.ZodMiniType>(item: Item) => z.nullish(z.array(item));
const table = <Item extends z.ZodMiniType>(item: Item) => z.nullish(z.record(z.string(), item));

const Level = z.nullish(z.enum(["error", "warning", "note", "none"]));
const Message = z.object({ text, markdown: text, id: text, arguments: list(z.string()) });
export type Message = z.infer<typeof Message>;

const ArtifactLocation = z.object({ uri: text, uriBaseId: text, index: number });
export type ArtifactLocation = z.infer<typeof ArtifactLocation>;

const Region = z.object({
  startLine: number,
  startColumn: number,
  endLine: number,
  endColumn: number,
  charOffset: number,
  charLength: number,
  byteOffset: number,
  byteLength: number,
});
export type Region = z.infer<typeof Region>;

const Rule = z.object({
  id: text,
  helpUri: text,
  shortDescription: z.nullish(Message),
  defaultConfiguration: z.nullish(z.object({ level: Level })),
  messageStrings: table(Message),
  properties: table(z.unknown()),
});
export type Rule = z.infer<typeof Rule>;

const Component = z.object({
  name: z.string(),
  rules: list(Rule),
  globalMessageStrings: table(Message),
});

const Fix = z.object({
  artifactChanges: z.array(
    z.object({
      artifactLocation: ArtifactLocation,
      replacements: z.array(
        z.object({
          deletedRegion: Region,
          insertedContent: z.nullish(z.object({ text, binary: text })),
        }),
      ),
    }),
  ),
});
export type Fix = z.infer<typeof Fix>;

const Location = z.object({
  id: number,
  physicalLocation: z.nullish(
    z.object({ artifactLocation: z.nullish(ArtifactLocation), region: z.nullish(Region) }),
  ),
});
export type Location = z.infer<typeof Location>;

const Reference = z.object({
  id: text,
  index: number,
  toolComponent: z.nullish(z.object({ index: number })),
});
export type Reference = z.infer<typeof Reference>;

const Notification = z.object({
  descriptor: z.nullish(Reference),
  level: Level,
  message: z.nullish(Message),
  locations: list(Location),
});

const Invocation = z.object({
  executionSuccessful: z.nullish(z.boolean()),
  arguments: list(z.string()),
  ruleConfigurationOverrides: list(
    z.object({ descriptor: Reference, configuration: z.object({ level: Level }) }),
  ),
  toolExecutionNotifications: list(Notification),
  toolConfigurationNotifications: list(Notification),
});

const Result = z.object({
  ruleId: text,
  ruleIndex: number,
  rule: z.nullish(Reference),
  level: Level,
  kind: text,
  baselineState: text,
  message: Message,
  locations: list(Location),
  relatedLocations: list(Location),
  fingerprints: table(z.string()),
  partialFingerprints: table(z.string()),
  fixes: list(Fix),
  suppressions: list(z.object({ status: text })),
  properties: table(z.unknown()),
});
export type Result = z.infer<typeof Result>;

const Run = z.object({
  tool: z.object({ driver: Component, extensions: list(Component) }),
  automationDetails: z.nullish(z.object({ id: text })),
  invocations: list(Invocation),
  originalUriBaseIds: table(ArtifactLocation),
  artifacts: list(
    z.object({
      location: z.nullish(ArtifactLocation),
      roles: list(z.string()),
      contents: z.nullish(z.object({ text })),
    }),
  ),
  columnKind: z.nullish(z.enum(["utf16CodeUnits", "unicodeCodePoints"])),
  results: list(Result),
});
export type Run = z.infer<typeof Run>;

export const Log = z.object({ version: z.literal("2.1.0"), runs: z.nullable(z.array(Run)) });
