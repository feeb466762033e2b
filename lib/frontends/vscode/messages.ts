import { window } from "vscode";
import { capitalised } from "../../core/text/wording.ts";
import { withoutLinks } from "../../formats/text/markdown.ts";

export function messageOf(failure: unknown): string {
  return failure instanceof Error ? failure.message : String(failure);
}

/** About what a notification's one line holds. */
const SHORT = 55;

/** A notification is cut off after one line, unless it has a button. */
export function notify(kind: "Information" | "Warning" | "Error", message: string): void {
  const buttons = message.length > SHORT ? ["OK"] : [];
  void window[`show${kind}Message`](withoutLinks(capitalised(message)), ...buttons);
}

export function tell(message: string): void {
  notify("Information", message);
}

export function tellFailure(failure: unknown): void {
  notify("Error", messageOf(failure));
}

/** Asks in a dialog, and says whether the answer was yes. */
export async function confirm(question: { title: string; detail: string; yes: string }) {
  const { title, detail, yes } = question;
  return (await window.showWarningMessage(title, { modal: true, detail }, yes)) === yes;
}
