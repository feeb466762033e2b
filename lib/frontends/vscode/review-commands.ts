// The commands about a whole review or a file, from the tree, an editor's title or the palette.
import { CancellationError, commands, ProgressLocation, Uri, window, workspace } from "vscode";
import type { Verdict } from "../../core/review/event.ts";
import { doneLabel, orderLabel } from "../../core/text/labels.ts";
import { visibleLine } from "../../formats/text/visible.ts";
import type { FileOutline } from "../lsp/client/protocol.ts";
import { uriOf, virtualAt } from "./addresses.ts";
import type { ReviewCommand } from "./manifest.ts";
import { tell } from "./messages.ts";
import type { Parts } from "./parts.ts";
import type { Review } from "./reviews.ts";

/** What a command was called on: a line of the tree as it was drawn, an editor's document, or nothing. */
type Subject = { review: Review; file?: FileOutline | undefined } | Uri | undefined;

export function reviewCommands({ server, reviews }: Parts) {
  /** A verdict's message until it is written, by work tree. */
  const messages = new Map<string, string>();

  const reviewOf = async (subject: Subject): Promise<Review> => {
    if (subject && "review" in subject && reviews.all.length > 1) return subject.review;
    const [first, ...others] = reviews.all;
    if (!first) throw new Error("No folder here is in a git repository.");
    if (others.length === 0) return first;
    const choices = reviews.all.map((review) => ({
      review,
      label: review.outline?.folder ?? review.root,
      description: review.outline?.title ?? "",
    }));
    const choice = await window.showQuickPick(choices, { title: "Which review?" });
    if (!choice) throw new CancellationError();
    return choice.review;
  };

  const fileOf = (subject: Subject): { review: Review; file: FileOutline } => {
    if (subject && "review" in subject && subject.file) return { ...subject, file: subject.file };
    const uri = subject instanceof Uri ? subject : window.activeTextEditor?.document.uri;
    const { root, document } = (uri && virtualAt(uri)) ?? {};
    const path = document && "path" in document ? document.path : undefined;
    for (const review of reviews.all) {
      const file = review.outline?.files.find((it) =>
        review.root === root
          ? it.path === path || it.oldPath === path
          : Uri.parse(it.uri).toString() === uri?.toString(),
      );
      if (file) return { review, file };
    }
    throw new Error("This file is not part of the change.");
  };

  const giveVerdict = (verdict: Verdict) => async (subject: Subject) => {
    // The code that is on the screen now, not what it may become while the message is typed.
    const { root, outline, failure } = await reviewOf(subject);
    if (!outline) throw new Error(failure ?? "");
    const text = await window.showInputBox({
      title: `${orderLabel(verdict)}: ${outline.title}`,
      placeHolder: "A message, if you like",
      value: messages.get(root) ?? "",
      ignoreFocusOut: true,
      validateInput: (typed) => void messages.set(root, typed),
    });
    if (text === undefined) return;
    const target = { type: "verdict", verdict } as const;
    await server.request("send", {
      root,
      review: outline.name,
      draft: { target, text, severity: "note", kind: "comment" },
      fingerprint: outline.fingerprint ?? undefined,
    });
    messages.delete(root);
    tell(`You ${doneLabel({ type: verdict })}. Others see it once you sync.`);
  };

  return {
    async openOverview(subject: Subject) {
      await window.showTextDocument(uriOf((await reviewOf(subject)).root, { kind: "overview" }));
    },

    async openDiff(subject: Subject) {
      const { review, file } = fileOf(subject);
      const { path, oldPath, status, facts } = file;
      if (!file.comparable)
        return tell(`${visibleLine(path)} (${facts.join(", ")}) shows in \`git review diff\`.`);
      const right = Uri.parse(file.uri);
      const left = oldPath === null ? null : uriOf(review.root, { kind: "old", path: oldPath });
      // A file that has one side only gets the whole width.
      if (!left || status === "deleted")
        return commands.executeCommand<void>("vscode.open", left ?? right);
      const name = visibleLine(path.slice(path.lastIndexOf("/") + 1));
      await commands.executeCommand("vscode.diff", left, right, `${name} (Review)`);
    },

    async toggleViewed(subject: Subject, isViewed?: boolean) {
      const { review, file } = fileOf(subject);
      const { root, outline } = review;
      const undo = !(isViewed ?? file.mark !== "viewed");
      const uri = Uri.parse(file.uri).toString();
      if (!undo && workspace.textDocuments.some((it) => it.isDirty && it.uri.toString() === uri))
        throw new Error("Save the file first: a mark is about what is on disk.");
      const seen = { fingerprint: outline?.fingerprint ?? null, blob: file.blob };
      await server
        .request("viewed", { root, review: outline?.name ?? "", path: file.path, seen, undo })
        .finally(() => reviews.refresh(root));
    },

    approve: giveVerdict("approve"),
    requestChanges: giveVerdict("request-changes"),

    async sync(subject: Subject) {
      const { root } = await reviewOf(subject);
      const progress = { location: ProgressLocation.Window, title: "Syncing reviews" };
      const lines = await window.withProgress(progress, () => server.request("sync", { root }));
      void reviews.refresh(root);
      tell(`${lines.map((line) => line.trim()).join(". ")}.`);
    },

    restart: () => server.restart(),
  } satisfies Record<ReviewCommand, (subject: Subject) => unknown>;
}
