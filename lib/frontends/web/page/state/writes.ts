// Each thing that the page can write, as a call and the words that report it.
import type { Place } from "../../../../core/anchor/anchor.ts";
import {
  type Draft,
  EMPTY_DRAFT,
  type Seen,
  type Target,
  targetKey,
} from "../../../../core/review/draft.ts";
import type { Decision } from "../../../../core/review/event.ts";
import { DECISION_FOR, STATUS_AFTER } from "../../../../core/review/status.ts";
import type { NoteView } from "../../../../core/review/view.ts";
import { personName } from "../../../../core/team/people.ts";
import { STATUS_LABELS } from "../../../../core/text/labels.ts";
import { placeName } from "../../../../core/text/wording.ts";
import { selectFile } from "../../../model/selection.ts";
import type { Failure } from "../../protocol.ts";
import { call } from "./connection.ts";
import { goToSpot, setCursor } from "./navigate.ts";
import { ask, tell, tellFailure } from "./notices.ts";
import { HEADING, type Part } from "./parts.ts";
import { redraw } from "./redraw.ts";
import type { ReviewPage } from "./review-page.ts";

/** Writes, and then reads the review again even if that failed, as a refusal is often about news. */
async function write<Result>(page: ReviewPage, written: Promise<Result>): Promise<Result> {
  try {
    return await written;
  } finally {
    await page.refresh();
  }
}

/** Sends a draft with what is on the screen, so that nothing is said of what the reader has not seen. */
export function sendDraft(page: ReviewPage, draft: Draft, as = draft.target) {
  const { scope, shown } = page;
  const guards = { revision: shown.review?.revision, fingerprint: shown.wholeFingerprint };
  const sent = call(
    "send",
    { review: scope.review, draft: { ...draft, target: as }, ...guards },
    page.warn,
  );
  // The stored copy goes at once, so that a reload cannot offer the text again.
  return write(
    page,
    sent.then((result) => (page.drafts.forget(draft.target), result)),
  );
}

/**
 * Sends a box's text, and closes it. A refusal leaves it open, and is shown in it.
 * @param as what to send it as, as when a reply is to resolve its thread
 */
export async function send(page: ReviewPage, target: Target, as = target): Promise<boolean> {
  const { drafts } = page;
  const [draft, key] = [drafts.get(target), targetKey(target)];
  if (!draft || drafts.sending.has(key)) return false;
  drafts.sending.add(key);
  drafts.failures.delete(key);
  redraw();
  try {
    const { note } = await sendDraft(page, draft, as);
    drafts.remove(target);
    if (note && as.type === "decide") page.fold(note, undefined);
    const part = page.parts.find(({ section }) => section.notes.some(({ id }) => id === note));
    if (note && part && !drafts.focused) {
      if (part.section.folded) page.fold(part.section.path, false);
      setCursor(page, { part: part.key, item: note });
      page.wantsFocus = true;
    }
    return true;
  } catch (failure) {
    drafts.failures.set(key, failure as Failure);
    return false;
  } finally {
    drafts.sending.delete(key);
    redraw();
  }
}

export function discard({ drafts }: ReviewPage, target: Target): void {
  const draft = drafts.isUntouched(target) ? undefined : drafts.get(target);
  drafts.remove(target);
  if (draft) tell("Draft discarded.", "plain", () => drafts.set(draft));
}

export async function decide(page: ReviewPage, note: NoteView, decision: Decision): Promise<void> {
  const target = { type: "decide", note: note.id, decision } as const;
  await sendDraft(page, { ...EMPTY_DRAFT, target }).then(({ proposal }) => {
    page.fold(note.id, undefined);
    page.wantsFocus = page.cursor?.item === note.id;
    tell(
      `The thread is ${proposal ? "proposed as" : "now"} ${STATUS_LABELS[STATUS_AFTER[decision]]}.`,
      "plain",
      note.status === "open" && !note.proposed
        ? () => void decide(page, { ...note, status: STATUS_AFTER[decision] }, "reopen")
        : undefined,
    );
  }, tellFailure);
}

/** Makes an agent's proposal the person's own decision. */
export async function confirm(page: ReviewPage, note: NoteView): Promise<void> {
  if (note.proposed) await decide(page, note, DECISION_FOR[note.proposed]);
}

/** It asks first, as nothing else here changes the user's files. */
export async function apply(page: ReviewPage, comment: string): Promise<void> {
  const input = { review: page.scope.review, comment, revision: page.shown.review?.revision };
  const text =
    "It is written into the work tree, and the thread is resolved. Nothing is committed.";
  if (!(await ask({ title: "Apply the suggestion?", text, yes: "Apply" }))) return;
  await write(page, call("apply", input, page.warn)).then(async (notes) => {
    await page.reload();
    for (const { id } of notes) page.fold(id, undefined);
    tell(`Applied to ${notes.map(placeName).join(", ")}.`);
  }, tellFailure);
}

export async function withdraw(page: ReviewPage, comment: string): Promise<void> {
  const text =
    "It is erased if it has not left this clone. If it has, it is hidden, and stays in the history.";
  if (!(await ask({ title: "Withdraw your comment?", text, yes: "Withdraw" }))) return;
  await write(page, call("withdraw", { review: page.scope.review, comment }, page.warn)).then(
    ({ erased, notes }) => {
      const forge = notes.some(({ posted }) => posted)
        ? " Delete it on the pull request by hand."
        : "";
      if (erased) tell("Withdrawn and erased.");
      else
        tell(
          `Withdrawn. It had left this clone, so its text is still in the history.${forge}`,
          "caution",
        );
    },
    tellFailure,
  );
}

export async function moveNote(page: ReviewPage, note: string, place: Place, seen: Seen) {
  await write(page, call("move", { review: page.scope.review, note, place, seen }, page.warn)).then(
    () => {
      page.placing = null;
      tell(`Placed on ${placeName(place)}.`);
      return goToSpot(page, { thread: note });
    },
    tellFailure,
  );
}

/** Marks a file as viewed, or takes the mark back. Says whether it worked. */
export async function toggleViewed(page: ReviewPage, { key, section }: Part): Promise<boolean> {
  const { path, viewed: undo } = section;
  const { seen } = selectFile(page.shown, section);
  const show = (isViewed: boolean) => {
    const viewed = new Set(page.shown.viewed);
    viewed[isViewed ? "add" : "delete"](path);
    page.shown = { ...page.shown, viewed };
    page.fold(path, isViewed && page.shown.since ? true : undefined);
  };
  show(!undo);
  page.viewport.scrollTo({ part: key, item: HEADING }, "nearest");
  try {
    await call(
      "viewed",
      {
        review: page.scope.review,
        path,
        seen,
        undo,
        commit: page.shown.commit?.id,
      },
      page.warn,
    );
    await page.refresh();
    return true;
  } catch (failure) {
    show(undo);
    tellFailure(failure);
    return false;
  }
}

/** Asks people for a review, or takes that back. */
export async function request(page: ReviewPage, names: string[], remove = false): Promise<void> {
  const input = { review: page.scope.review, names, remove };
  const { people } = await write(page, call("request", input, page.warn));
  const who = people.map(({ person }) => personName(person)).join(", ");
  tell(remove ? `No longer asking ${who}.` : `Asked ${who}. They hear of it once you sync.`);
}

export async function copy(text: string | Promise<string>, what: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(await text);
    tell(`Copied ${what}.`);
  } catch (failure) {
    tellFailure(failure);
  }
}

export function copyThreads({ scope: { review } }: ReviewPage): Promise<void> {
  const exported = call("markdown", { review }).then(({ content }) => content);
  return copy(exported, "the open threads as Markdown");
}
