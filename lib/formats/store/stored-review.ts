import * as z from "zod/mini";
import { LIMITS } from "../../core/limits.ts";
import { type Entry, Envelope, EventData } from "../../core/review/event.ts";
import { eventId } from "../../core/review/ids.ts";
import { nestingDepth } from "../text/json.ts";

/** The major version of the stored format. Additions that old releases can skip do not raise it. */
export const FORMAT = 1;

/** A later format may have changed anything but `format`. */
const Manifest = z.object({ format: z.int(), id: z.optional(z.unknown()) });

/** `review.json`: the same bytes for every writer. */
export function encodeManifest(id: string): string {
  return `${JSON.stringify({ format: FORMAT, id })}\n`;
}

export function decodeManifest(text: string): z.infer<typeof Manifest> | null {
  return Manifest.safeParse(parseOrNull(text)).data ?? null;
}

/** An event with the line that it is stored as. The line is passed on untouched, unknown fields and all. */
export interface StoredEntry extends Entry {
  readonly line: string;
  /** The size of the line, with its line feed. */
  bytes: number;
}

/** A line longer than this is made again when needed, so that a long body is not in memory twice. */
const LONG_LINE = 8192;

function storedEntry({ id, parents, event }: Entry, line: string, json: unknown): StoredEntry {
  const bytes = Buffer.byteLength(line) + 1;
  if (
    line.length < LONG_LINE ||
    nestingDepth(line) > LIMITS.jsonDepth.most ||
    JSON.stringify(json) !== line
  )
    return { id, parents, event, bytes, line };
  return withoutLine({ id, parents, event, bytes }, json);
}

/**
 * An entry that makes its line again when asked. It is a function of its own, as a closure in its caller
 * would keep the line alive.
 */
function withoutLine(entry: Omit<StoredEntry, "line">, json: unknown): StoredEntry {
  return {
    ...entry,
    get line() {
      return JSON.stringify(json);
    },
  };
}

export function encodeEvent(data: EventData): StoredEntry {
  const line = JSON.stringify(data);
  const id = eventId(line);
  return storedEntry({ id, parents: data.parents, event: { ...data, id } }, line, data);
}

/** Compiling the schema of one type of event costs about as much as checking this many without. */
const COMPILE_AFTER = 200;
const schemas = new Map<unknown, { uses: number; schema: z.ZodMiniType<EventData> }>();

/** The schema that an event of this type must fit. */
export function schemaFor(json: unknown): z.ZodMiniType<EventData> {
  const type = (json as { type?: unknown } | null)?.type;
  const known = schemas.get(type);
  if (known)
    return ++known.uses === COMPILE_AFTER ? (known.schema = z.compile(known.schema)) : known.schema;
  const schema = EventData.def.options.find(({ shape }) => shape.type.safeParse(type).success);
  if (schema) schemas.set(type, { uses: 1, schema });
  return schema ?? EventData;
}

export interface DecodedEvent {
  /** Null if the line is no event at all. */
  entry: StoredEntry | null;
  /** Why the line was skipped. An event of an unknown type is no fault. */
  fault?: string;
}

export function decodeEvent(line: string, id = eventId(line)): DecodedEvent {
  const json = parseOrNull(line);
  const parsed = schemaFor(json).safeParse(json);
  if (parsed.success) {
    const event = Object.assign(parsed.data, { id });
    // Only foreign fields are free in shape, and so able to overflow the stack of whoever prints them.
    const tooDeep = event.foreign && nestingDepth(line) > 2 * LIMITS.jsonDepth.most;
    if (tooDeep) return { entry: null, fault: "it is nested too deeply" };
    return { entry: storedEntry({ id, parents: event.parents, event }, line, json) };
  }
  const envelope = Envelope.safeParse(json).data;
  if (!envelope)
    return { entry: null, fault: json === null ? "it is not JSON" : "it is not an event" };
  const entry = storedEntry({ id, parents: envelope.parents, event: null }, line, json);
  const field = parsed.error.issues[0]?.path.join(".");
  return field === "type" ? { entry } : { entry, fault: `its field '${field}' is invalid` };
}

function parseOrNull(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
