// The other ways to open a box, beside the gutter's plus.
import { Position, type TextDocument, window, workspace, WorkspaceEdit } from "vscode";
import { fenced } from "../../core/text/fences.ts";
import { linesOf } from "../lsp/ranges.ts";
import { type EditorCommand, OURS } from "./manifest.ts";
import type { Parts } from "./parts.ts";

const BOX_TIMEOUT_MS = 30_000;

export function editorCommands({ threads }: Parts) {
  const selected = async () => {
    const { document, selection } = window.activeTextEditor ?? {};
    if (document && selection && (await threads.locate(document.uri)))
      return { document, lines: linesOf(selection) };
    throw new Error("Open a file of a git repository first.");
  };

  return {
    async noteLines() {
      const { document, lines } = await selected();
      await threads.openBox(document.uri, lines);
    },

    async noteFile() {
      await threads.openBox((await selected()).document.uri, null);
    },

    async suggest() {
      const { document, lines } = await selected();
      const code = document
        .getText()
        .split(/\r?\n/)
        .slice(lines.start - 1, lines.end);
      const [box] = await Promise.all([nextBox(), threads.openBox(document.uri, lines)]);
      if (!box) return;
      const edit = new WorkspaceEdit();
      edit.insert(box.uri, new Position(0, 0), fenced(code.join("\n"), "suggestion"));
      await workspace.applyEdit(edit);
    },
  } satisfies Record<EditorCommand, () => unknown>;
}

/** The document of the next box that opens. The API has no other way to put text into one. */
function nextBox(): Promise<TextDocument | null> {
  return new Promise((resolve) => {
    const settle = (box: TextDocument | null) => (listener.dispose(), resolve(box));
    const listener = workspace.onDidOpenTextDocument(
      (it) => it.uri.scheme === "comment" && it.uri.authority === OURS && settle(it),
    );
    setTimeout(settle, BOX_TIMEOUT_MS, null);
  });
}
