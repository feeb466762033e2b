// What a file has changed, as against what it merely repeats.
import { digestOf } from "../digest.ts";
import type { Note, Reply } from "../review/review.ts";
import { DECISION_FOR } from "../review/status.ts";
import { action, phrase } from "../text/phrase.ts";
import { plainText, shortId } from "../text/wording.ts";
import type { Importer } from "./add-thread.ts";
import { isReportFormat } from "./finding.ts";
import { textsOf } from "./history.ts";
import type { Fields, Said } from "./incoming.ts";

const NAMES = ["body", "suggestion", "severity", "kind", "status"] as const;

interface States {
  note: Note;
  known: Note;
  exported: Note | undefined;
}

/**
 * The fields of a note that a file changes. A value is a change if the other tool neither had it from here
 * nor gave it last time. An export may have several copies, so one that still has the exported value takes
 * back nothing that another changed.
 */
export function changesTo(
  importer: Importer,
  thread: Said,
  { note, known, exported }: States,
): Partial<Said> {
  const said = (it: Note): Said => ({ ...it, ...importer.blur?.(it) });
  const [now, then, sent] = [said(note), said(known), exported && said(exported)];
  const differing = NAMES.filter(
    (name) =>
      thread[name] !== undefined && [now, then].every((it) => !same(it[name], thread[name])),
  );
  const untouched = differing.filter((name) => sent && same(sent[name], thread[name]));
  const changes: Partial<Said> = Object.fromEntries(
    differing.filter((name) => !untouched.includes(name)).map((name) => [name, thread[name]]),
  );
  const id = shortId(note.id);
  for (const name of untouched) {
    const command = name === "status" && thread.status ? DECISION_FOR[thread.status] : "edit";
    importer.warn(
      phrase`note ${id} keeps the ${name} from an earlier import, as this file has the exported one; to take it back, use ${action(command, id)}`,
    );
  }
  // A file of unknown age may be older than an edit. An analyzer's report is taken to be its latest.
  const isDated = importer.knowsExport || isReportFormat(importer.format);
  if (!isDated && textsOf(note).includes(plainText(thread.body))) delete changes.body;
  if (changes.body !== undefined && importer.knowsExport && now.body !== (sent ?? then).body) {
    const where = now.body === then.body ? "by an earlier import" : "here";
    importer.warn(
      `note ${id} was edited ${where} too; the file's text stands, and the other is in its history`,
    );
  }
  return changes;
}

/** The file's own fields, but for those that are as they were exported. */
export function changedFields(
  { fields = {} }: { fields?: Fields | undefined },
  exported: Pick<Reply, "foreign"> | null | undefined,
): Fields {
  const sent = new Map(Object.entries(exported?.foreign?.fields ?? {}));
  return Object.fromEntries(
    Object.entries(fields).filter(
      ([name, value]) => !sent.has(name) || digestOf(sent.get(name)) !== digestOf(value),
    ),
  );
}

function same(a: string | null | undefined, b: string | null | undefined): boolean {
  const plain = (value: typeof a) => value && value.replaceAll("\r\n", "\n").trimEnd();
  return plain(a) === plain(b);
}
