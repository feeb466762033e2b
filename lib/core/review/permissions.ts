// What a person, an agent and an analyzer may do. Every action asks here.
import type { Provenance, Verdict } from "./event.ts";
import type { Note, Reply } from "./review.ts";
import { isPerson, type Speaker, speakerKey } from "./speaker.ts";
import { standingDecision } from "./status.ts";

/** Who is writing, with the setting that widens what they may do. */
export interface Permissions {
  provenance: Provenance;
  /** `review.agentsDecide` */
  agentsDecide: boolean;
  /** Whether the write is signed. */
  signs?: boolean;
}

type Owned = Pick<Note, "provenance" | "events">;

/** A person has the last word on what people wrote, imported words included, and on what people decided. */
function belongsToPerson(note: Owned): boolean {
  return [note, standingDecision(note)].some((it) => it && isPerson(it));
}

/** Whether a decision on the note counts at once. If not, it is a proposal for a person to confirm. */
export function mayDecide({ provenance, agentsDecide }: Permissions, note: Owned): boolean {
  return hasLastWord({ provenance, agentsDecide }) || !belongsToPerson(note);
}

/** Whether the speaker may settle what a person raised, by a decision or by closing the review. */
export function hasLastWord({ provenance, agentsDecide }: Permissions): boolean {
  return isPerson({ provenance }) || (provenance.kind === "agent" && agentsDecide);
}

export interface EditRequest {
  /** Set to edit one of the note's replies. */
  reply?: Reply | undefined;
  /** Whether the text or the suggestion changes, and not only the severity or the kind. */
  rewords: boolean;
  /** Under whose name the edit is stored, if not the writer's: an import keeps the file's. */
  editor?: Provenance | undefined;
}

/**
 * Whether a note or a reply may be edited. A person's decision protects the note, not its replies.
 * An agent never rewords another's comment, even where it may decide, as its words would pass for theirs.
 */
export function mayEdit(permissions: Permissions, note: Note, edit: EditRequest): boolean {
  const { reply, rewords, editor = permissions.provenance } = edit;
  if (rewords && editor.kind === "agent" && (reply ?? note).provenance.kind !== "agent")
    return false;
  return mayDecide(permissions, reply ? { ...reply, events: [] } : note);
}

/** Whether a comment may be withdrawn: only by who wrote it, and not over a person's decision by a program. */
export function mayWithdraw(
  permissions: Permissions & Speaker,
  note: Note,
  reply: Reply | undefined,
): boolean {
  const isOwn = speakerKey(permissions) === speakerKey(reply ?? note);
  return isOwn && (reply !== undefined || mayDecide(permissions, note));
}

/** Whether a note may be moved by hand. Anyone may give a place to one that has none. */
export function mayMove(permissions: Permissions, note: Owned, hasPlace: boolean): boolean {
  return !hasPlace || mayDecide(permissions, note);
}

/** Whether a verdict counts, in `check` and on a forge. A program can block, but not approve. */
export function verdictCounts(verdict: Verdict, speaker: Pick<Speaker, "provenance">): boolean {
  return verdict !== "approve" || isPerson(speaker);
}

/** What decides who may overrule. Addresses are in lower case. */
export interface OverruleRules {
  /** Of the change. */
  authors: readonly string[];
  /** Of any changed path. Empty where there are none. */
  owners: readonly string[];
  /** Without a policy an author may set aside an invalid event, as there may be nobody else. */
  authorsMay: boolean;
}

/** Why the speaker may not overrule, or null if they may. */
export function whyNotOverrule(
  speaker: Speaker,
  { authors, owners, authorsMay }: OverruleRules,
): "program" | "author" | "no-owner" | null {
  if (!isPerson(speaker)) return "program";
  if (!authorsMay && authors.includes(speakerKey(speaker))) return "author";
  return owners.length === 0 || owners.includes(speakerKey(speaker)) ? null : "no-owner";
}
