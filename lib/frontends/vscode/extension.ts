// The VS Code extension. It draws what `git review lsp` tells it, and passes back what is clicked and typed.
import {
  CancellationError,
  commands,
  type ExtensionContext,
  TreeItemCheckboxState,
  workspace,
} from "vscode";
import { editorCommands } from "./editor-commands.ts";
import { FileTree } from "./file-tree.ts";
import { commandId, OURS, SETTINGS } from "./manifest.ts";
import { tellFailure } from "./messages.ts";
import { NewNotes } from "./new-notes.ts";
import { reviewCommands } from "./review-commands.ts";
import { Reviews } from "./reviews.ts";
import { Server } from "./server.ts";
import { statusBar, unsentBar } from "./status-bar.ts";
import { threadCommands } from "./thread-commands.ts";
import { Threads } from "./threads.ts";
import { VirtualFiles } from "./virtual-files.ts";

let server: Server | undefined;

export function activate({ subscriptions }: ExtensionContext): void {
  // The manifest keeps it off in an untrusted workspace, but a setting can overrule that.
  if (workspace.isTrusted) subscriptions.push(...start());
  else subscriptions.push(workspace.onDidGrantWorkspaceTrust(() => subscriptions.push(...start())));
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}

function start() {
  const running = (server = new Server());
  const reviews = new Reviews(running);
  const files = new VirtualFiles(running, reviews);
  const threads = new Threads(running, reviews);
  const tree = new FileTree(reviews);
  const parts = { server: running, reviews, threads, newNotes: new NewNotes(reviews) };
  const handlers = { ...threadCommands(parts), ...editorCommands(parts), ...reviewCommands(parts) };
  running.restart();
  return [
    threads,
    tree.view,
    statusBar(reviews),
    unsentBar(reviews),
    workspace.registerFileSystemProvider(OURS, files, { isReadonly: true, isCaseSensitive: true }),
    ...Object.entries(handlers).map(([name, handler]) => register(name, handler)),
    tree.view.onDidChangeCheckboxState(async ({ items }) => {
      try {
        for (const [entry, state] of items)
          await handlers.toggleViewed(entry, state === TreeItemCheckboxState.Checked);
      } catch (failure) {
        tellFailure(failure);
        tree.redraw();
      }
    }),
    workspace.onDidChangeWorkspaceFolders(() => running.restart()),
    workspace.onDidChangeConfiguration(
      (it) => it.affectsConfiguration(SETTINGS) && running.restart(),
    ),
  ];
}

/** A failure is told once, and ends the command as a cancellation does: a box keeps its text, and no dialog opens. */
function register(name: string, handler: (argument: never) => unknown) {
  const running = new Set<unknown>();
  return commands.registerCommand(commandId(name), async (argument?: { thread?: unknown }) => {
    // A second click, while the first is under way, must not write the same comment again.
    const key = argument?.thread;
    if (key && running.has(key)) throw new CancellationError();
    running.add(key);
    try {
      await handler(argument as never);
    } catch (failure) {
      if (!(failure instanceof CancellationError)) tellFailure(failure);
      throw new CancellationError();
    } finally {
      running.delete(key);
    }
  });
}
