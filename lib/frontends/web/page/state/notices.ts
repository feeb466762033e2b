// What the page tells the reader in passing, and what it asks.
import { capitalised } from "../../../../core/text/wording.ts";
import type { Failure } from "../../protocol.ts";
import { redraw } from "./redraw.ts";

export interface Notice {
  text: string;
  tone: "plain" | "caution" | "bad";
  undo?: () => void;
}

export interface Question {
  title: string;
  text: string;
  yes: string;
  answer(yes: boolean): void;
}

const SHOWN_MS = { plain: 4000, caution: 12_000, bad: 12_000, undo: 12_000 };
const MOST_SHOWN = 3;

export const notices: { shown: Notice[]; question: Question | null } = {
  shown: [],
  question: null,
};

export function tell(text: string, tone: Notice["tone"] = "plain", undo?: () => void): void {
  const notice = { text, tone, ...(undo && { undo }) };
  notices.shown = [...notices.shown.filter((it) => it.text !== text), notice].slice(-MOST_SHOWN);
  setTimeout(() => dismiss(notice), SHOWN_MS[undo ? "undo" : tone]);
  redraw();
}

export function dismiss(notice: Notice): void {
  notices.shown = notices.shown.filter((it) => it !== notice);
  redraw();
}

export function ask(question: Omit<Question, "answer">): Promise<boolean> {
  return new Promise((resolve) => {
    const answer = (yes: boolean) => {
      notices.question = null;
      redraw();
      resolve(yes);
    };
    notices.question = { ...question, answer };
    redraw();
  });
}

/** A message with a capital, unless it starts with a path or a name in which case matters. */
export function sentence(message: string): string {
  return /^[a-z]+[ ,:]/.test(message) ? capitalised(message) : message;
}

/** A failure as a sentence or two. A conflict's hint is for the command line, and is replaced. */
export function describeFailure(failure: unknown): string {
  const { code, message, hint } = failure as Failure;
  const wayOut = code === "revision_conflict" ? "look at what has changed, and try again" : hint;
  return [message, wayOut].flatMap((it) => (it ? `${sentence(it)}.` : [])).join(" ");
}

export function tellFailure(failure: unknown): void {
  tell(describeFailure(failure), "bad");
}
