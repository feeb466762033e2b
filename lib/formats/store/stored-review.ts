import * as z from "zod/mini";
import { type Limit, LIMITS } from "../../core/limits.ts";
import { type Entry, Envelope, type Event, EventData } from "../../core/review/event.ts";
import { eventId } from "../../core/review/ids.ts";
import { erasedEvents } from "../../core/review/withdrawal.ts";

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

/** @param json the value whose JSON is exactly the line, if that is known */
function storedEntry({ id, parents, event }: Entry, line: string, json: unknown): StoredEntry {
  const bytes = Buffer.byteLength(line) + 1;
  return line.length < LONG_LINE || json === undefined
    ? { id, parents, event, bytes, line }
    : withoutLine({ id, parents, event, bytes }, json);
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

/** What stands for an erased event: its place in the order, and no line. */
export function erasedEntry({ id, parents }: Pick<Entry, "id" | "parents">): StoredEntry {
  return { id, parents, event: null, line: "", bytes: 0 };
}

/** Whether an entry is stored, and is not just what a withdrawal says of an erased event. */
export const hasLine = ({ bytes }: StoredEntry) => bytes > 0;

/** The entries, with one for each event that a withdrawal among them erased. */
export function withErased(entries: StoredEntry[]): StoredEntry[] {
  const erased = erasedEvents(entries);
  return erased.length > 0 ? [...entries, ...erased.map(erasedEntry)] : entries;
}

export function encodeEvent(data: EventData): StoredEntry {
  const line = JSON.stringify(data);
  const id = eventId(line);
  return storedEntry({ id, parents: data.parents, event: { ...data, id } }, line, data);
}

/** Compiling the schema of one type of event costs about as much as checking this many without. */
const COMPILE_AFTER = 64;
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
  /** Null if the line is no event at all, or is over a limit. Such a line is not passed on. */
  entry: StoredEntry | null;
  /** Why the line was skipped. An event of an unknown type is no fault. */
  fault?: string;
}

export function decodeEvent(line: string, id = eventId(line)): DecodedEvent {
  const json = parseOrNull(line);
  const parsed = schemaFor(json).safeParse(json);
  const envelope = parsed.data ?? Envelope.safeParse(json).data;
  if (!envelope)
    return { entry: null, fault: json === null ? "it is not JSON" : "it is not an event" };
  const limit = exceededLimit(json as object, line, envelope);
  if (limit) return { entry: null, fault: `it is over the limit of ${LIMITS[limit].name}` };
  const event = parsed.success ? Object.assign(parsed.data, { id }) : null;
  const again = line.length >= LONG_LINE && JSON.stringify(json) === line ? json : undefined;
  const entry = storedEntry({ id, parents: envelope.parents, event }, line, again);
  const field = parsed.error?.issues[0]?.path.join(".");
  return event || field === "type"
    ? { entry }
    : { entry, fault: `its field '${field}' is invalid` };
}

/** Whether an entry's line is its event and no more, as this release writes it, so that parsing alone gives it back. */
export function isPlain({ event, line }: StoredEntry): boolean {
  return event !== null && JSON.stringify({ ...event, id: undefined }) === line;
}

/** As `decodeEvent`, for a line that is known to be plain. */
export function decodePlainEvent(line: string, id: string): DecodedEvent {
  if (line.length >= LONG_LINE) return decodeEvent(line, id);
  const event = JSON.parse(line) as Event;
  event.id = id;
  const bytes = Buffer.byteLength(line) + 1;
  return { entry: { id, parents: event.parents, event, bytes, line } };
}

/**
 * The limit that a stored event is over, if any.
 * @param understood the fields of `json` that this release reads
 */
export function exceededLimit(json: object, line: string, understood = json): Limit | null {
  // An imported document may nest as deeply as any input, and its fields lie some levels down in an event.
  const levels = 2 * LIMITS.jsonDepth.most;
  const mayNest = countUpTo(line, "{", levels + 1) + countUpTo(line, "[", levels + 1) > levels;
  if (mayNest && nestsDeeper(json, levels)) return "jsonDepth";
  // No character takes more than three bytes.
  if (3 * line.length <= LIMITS.bodyBytes.most) return null;
  const { body, suggestion } = json as Record<string, unknown>;
  const isLong = (text: unknown) =>
    typeof text === "string" && Buffer.byteLength(text) > LIMITS.bodyBytes.most;
  if (isLong(body) || isLong(suggestion)) return "bodyBytes";
  const { most } = LIMITS.unknownBytes;
  return line.length > most && line.length - JSON.stringify(understood).length > most
    ? "unknownBytes"
    : null;
}

function countUpTo(text: string, character: string, most: number): number {
  let count = 0;
  for (let at = -1; count < most && (at = text.indexOf(character, at + 1)) >= 0;) count++;
  return count;
}

function nestsDeeper(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (levels === 0) return true;
  if (Array.isArray(value)) return value.some((item) => nestsDeeper(item, levels - 1));
  // Several times faster than `Object.values`, and a version's placements are many.
  for (const key in value)
    if (nestsDeeper((value as Record<string, unknown>)[key], levels - 1)) return true;
  return false;
}

function parseOrNull(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
