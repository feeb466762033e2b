// The text of a draft's file: room to write, and below it a form. Editors save by themselves, so a save
// sends nothing until the form's box is ticked.
import { ReviewError } from "../../../core/error.ts";
import { splitLines, withoutMark } from "../../../core/changeset/content.ts";
import { KINDS, type Kind, SEVERITIES, type Severity } from "../../../core/review/event.ts";

const RULE = "<!-- Write above this line. To send, put an x in the box and save. -->";
/** An x may have taken the place of a bracket. */
const BOX = /^Send:([ xX[\]\\]+)$/;
const FIELD = /^(Severity|Kind): *(.*?) *(?:\(.*\))?$/;

export interface FormParts {
  /** What it is for, and the code or the thread. */
  context: string;
  /** Set for a note, which alone has a severity and a kind. */
  kind?: Kind | undefined;
  severity?: Severity | undefined;
}

/** What stands below the text. The box comes after all that is read, so a file that is half written has none. */
export function formOf({ context, kind, severity = "note" }: FormParts): string {
  const fields = kind && [
    `Severity: ${severity} (${SEVERITIES.join(", ")})`,
    `Kind: ${kind} (${KINDS.join(", ")})`,
  ];
  // Vim and Emacs take settings from the end of a file.
  const inert = context.replace(/\b(vi|vim[<=>]?\d*|ex|Local Variables):/gi, "$1 :");
  return [RULE, ...(fields ?? []), "Send: [ ]", "", inert, ""].join("\n");
}

export interface Filled {
  text: string;
  /** How many x the box has. Null if there is no box. */
  ticks: number | null;
  /** Throws if the form is not as it should be. */
  fields(): { severity?: Severity; kind?: Kind };
}

/**
 * The form's own lines are those that start at the margin, as what it quotes is indented.
 * @param form as it was written, to tell whether something was typed into it
 */
export function readForm(file: string, form: string): Filled {
  const lines = splitLines(withoutMark(file));
  const rule = lines.findLastIndex((line) => line.trimEnd() === RULE);
  const below = lines.slice(rule + 1).map((line) => line.trimEnd());
  const box = below.map((line) => BOX.exec(line)?.[1]).findLast((it) => it !== undefined);
  const text = (rule < 0 ? lines : lines.slice(0, rule)).join("\n");
  return {
    text: text.replace(/^\s*\n/, "").trimEnd(),
    ticks: box?.replace(/[^x]/gi, "").length ?? null,
    fields() {
      if (rule < 0) throw fault("the line that ends the text is gone", `put back: ${RULE}`);
      const known = new Set(splitLines(form).map(wordsIn));
      const typed = below.find((it) => !BOX.test(it) && !FIELD.test(it) && !known.has(wordsIn(it)));
      if (typed) throw fault(`'${typed}' is below the line, and would be dropped`, "move it up");
      const given = new Map(below.map((line) => FIELD.exec(line)).map((it) => [it?.[1], it?.[2]]));
      const [severity, kind] = [
        oneOf(SEVERITIES, given.get("Severity"), "severity"),
        oneOf(KINDS, given.get("Kind"), "kind"),
      ];
      return { ...(severity && { severity }), ...(kind && { kind }) };
    },
  };
}

/** A line without the spaces and escapes that a formatter may change on saving. */
function wordsIn(line: string): string {
  return line.replace(/[\s\\]+/g, "");
}

function oneOf<Value extends string>(values: readonly Value[], given = "", name = "") {
  const value = values.find((it) => it === given.toLowerCase());
  if (given === "" || value) return value;
  throw fault(`'${given}' is no ${name}`, `give one of ${values.join(", ")}`);
}

function fault(message: string, hint: string): ReviewError {
  return new ReviewError("invalid_input", message, { hint });
}
