import { window } from "vscode";

/** A notification makes a link of `[text](command:…)`, and a message may quote a path or a note. */
export function withoutLinks(message: string): string {
  return message.replaceAll("](", "] (");
}

export function messageOf(failure: unknown): string {
  return failure instanceof Error ? failure.message : String(failure);
}

export function tell(message: string): void {
  void window.showInformationMessage(withoutLinks(message));
}

export function tellFailure(failure: unknown): void {
  const message = messageOf(failure);
  void window.showErrorMessage(withoutLinks(message.charAt(0).toUpperCase() + message.slice(1)));
}

/** Asks in a dialog, and says whether the answer was yes. */
export async function confirm(question: { title: string; detail: string; yes: string }) {
  const { title, detail, yes } = question;
  return (await window.showWarningMessage(title, { modal: true, detail }, yes)) === yes;
}
