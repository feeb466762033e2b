/** A line that keeps its identity through every edit, so that a label is read off the result. */
export interface Row {
  text: string;
}

/** A paragraph of code, and what an edit can do with it. */
interface Site {
  rows: Row[];
  /** A line of it that stands nowhere else. */
  row: Row;
  /** Every line of the file. */
  all: Row[];
  /** Code from a file that is no part of the case. */
  foreign: () => Row[];
  /** Adds a paragraph far away: to the new version, to another file, or to both versions. */
  put: (rows: Row[], where: "here" | "other file" | "all along") => void;
}

/** The rows that get the note, and where it belongs afterwards if that is not on them. */
type Noted = { on: Row[]; expect?: Row[] | "stale" | "ambiguous" } | null;

const copy = (rows: Row[]) => rows.map(({ text }) => ({ text }));

function retouch(row: Row): boolean {
  const was = row.text;
  row.text = was.replace(/(\w)\)(?!.*\))/, "$1, strict)");
  if (row.text === was) row.text = was.replace(/\b[a-z]{3,6}\b(?!.*\b[a-z]{3,6}\b)/, "other");
  return row.text !== was;
}

/** Each changes `rows` in place, or gives null and leaves them alone. */
export const EDITS: Record<string, (site: Site) => Noted> = {
  untouched: ({ rows }) => ({ on: [...rows] }),
  reindented({ rows }) {
    for (const row of rows) row.text = `\t${row.text}`;
    return { on: [...rows] };
  },
  edited: ({ row }) => (retouch(row) ? { on: [row] } : null),
  "name changed"({ row, all }) {
    const name = /\b[a-z]+[A-Z]\w+/.exec(row.text)?.[0];
    const uses = all.filter(({ text }) => new RegExp(`\\b${name}\\b`).test(text));
    if (!name || uses.length < 2) return null;
    for (const use of uses)
      use.text = use.text.replace(new RegExp(`\\b${name}\\b`, "g"), "subjectAtHand");
    return { on: [row] };
  },
  reflowed({ rows, row }) {
    const parts = row.text.split(/(?<=[(,]) ?(?=\S)/).map((text) => ({ text }));
    if (parts.length < 3) return null;
    rows.splice(rows.indexOf(row), 1, ...parts);
    return { on: [row], expect: parts };
  },
  grown({ rows, foreign }) {
    const on = [...rows];
    rows.splice(rows.length >> 1, 0, ...foreign());
    return { on };
  },
  shrunk({ rows }) {
    const on = [...rows];
    return rows.length < 6 ? null : (rows.splice(2, 2), { on });
  },
  moved({ rows, put }) {
    const on = rows.splice(0);
    put(on, "here");
    return { on };
  },
  "moved to another file"({ rows, row, put }) {
    put(rows.splice(0), "other file");
    return { on: [row] };
  },
  "moved and edited"({ rows, row, put }) {
    if (!retouch(row)) return null;
    put(rows.splice(0), "here");
    return { on: [row] };
  },
  "copied, original stays"({ rows, row, put }) {
    put(copy(rows), "here");
    return { on: [row] };
  },
  deleted: ({ rows }) => ({ on: rows.splice(0), expect: "stale" }),
  "deleted, twin stays"({ rows, row, put }) {
    put(copy(rows.splice(0)), "all along");
    return { on: [row], expect: "stale" };
  },
  rewritten: ({ rows, foreign }) => ({
    on: rows.splice(0, rows.length, ...foreign()),
    expect: "stale",
  }),
  "moved to two places"({ rows, put }) {
    const on = rows.splice(0);
    put(copy(on), "here");
    put(copy(on), "other file");
    return { on, expect: "ambiguous" };
  },
};
