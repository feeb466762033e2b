import { StatusBarAlignment, type StatusBarItem, window } from "vscode";
import { plural } from "../../core/text/wording.ts";
import { commandId, FILES_VIEW } from "./manifest.ts";
import type { Review, Reviews } from "./reviews.ts";

/** The count of open threads in all folders. It opens the Comments panel. */
export function statusBar(reviews: Reviews): StatusBarItem {
  const item = window.createStatusBarItem("threads", StatusBarAlignment.Left);
  item.name = "Open Review Threads";
  const openIn = ({ threads }: Review) => threads.filter(({ pending }) => pending).length;
  reviews.onDidChange(() => {
    const shown = reviews.all.filter(({ review, failure }) => review ?? failure);
    const isKnown = shown.every(({ failure }) => failure === null);
    const open = shown.reduce((sum, review) => sum + openIn(review), 0);
    item.text = isKnown
      ? `$(comment-discussion) ${plural(open, "open thread")}`
      : "$(warning) Review not read";
    item.tooltip = shown
      .map((it) => it.failure ?? `${it.outline?.title}: ${plural(openIn(it), "open thread")}`)
      .join("\n");
    item.command =
      isKnown && open > 0 ? "workbench.action.focusCommentsPanel" : `${FILES_VIEW}.focus`;
    if (shown.length > 0) item.show();
    else item.hide();
  });
  return item;
}

/** The count of what has not left this clone, while there is any. It syncs. */
export function unsentBar(reviews: Reviews): StatusBarItem {
  const item = window.createStatusBarItem("unsent", StatusBarAlignment.Left);
  item.name = "Unsent Review Events";
  item.command = commandId("sync");
  reviews.onDidChange(() => {
    const waiting = reviews.all.flatMap(({ outline }) =>
      outline?.unsent ? { title: outline.title, ...outline.unsent } : [],
    );
    item.text = `$(cloud-upload) ${waiting.reduce((sum, { count }) => sum + count, 0)} unsent`;
    item.tooltip = [...waiting.map((it) => `${it.title}: ${it.label}`), "Click to sync"].join("\n");
    if (waiting.length > 0) item.show();
    else item.hide();
  });
  return item;
}
