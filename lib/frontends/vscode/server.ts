import { homedir } from "node:os";
import { EventEmitter, type Uri, window, workspace } from "vscode";
import {
  LanguageClient,
  MessageType,
  RevealOutputChannelOn,
  ShowMessageNotification,
  State,
} from "vscode-languageclient/node";
import { CHANGED, type Changed, CONFIRM, PREFIX, PROTOCOL_VERSION } from "../lsp/client/methods.ts";
import type { ParametersOf, Request, Results } from "../lsp/client/protocol.ts";
import type { Settings } from "../lsp/settings.ts";
import { SETTINGS } from "./manifest.ts";
import { confirm, notify, tellFailure } from "./messages.ts";
import { chooseProgram } from "./program.ts";

/** The running `git review lsp`. One serves all of the workspace's folders. */
export class Server {
  readonly #changes = new EventEmitter<Changed>();
  readonly onDidChange = this.#changes.event;
  readonly #starts = new EventEmitter<void>();
  /** Fires as each server starts, a new one after a crash too. It then reports its work trees. */
  readonly onWillStart = this.#starts.event;
  readonly #log = window.createOutputChannel("git review", { log: true });
  #client: Promise<LanguageClient | null> = Promise.resolve(null);

  /** Starts the server, in place of any that runs. Requests wait for it. */
  restart(): void {
    this.#client = this.stop()
      .then(() => this.#start())
      .catch((failure: unknown) => (tellFailure(failure), null));
  }

  async stop(): Promise<void> {
    await (await this.#client)?.dispose().catch(() => {});
  }

  async request<Name extends Request>(name: Name, input: ParametersOf<Name>) {
    const client = await this.#client;
    if (!client) throw new Error('git review is not running; try "Review: Restart the Server"');
    return client.sendRequest<Results[Name]>(PREFIX + name, input);
  }

  async #start(): Promise<LanguageClient | null> {
    this.#starts.fire();
    const folders = (workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === "file");
    if (folders.length === 0) return null;
    const settings = workspace.getConfiguration(SETTINGS);
    const { command, args, env } = chooseProgram(
      settings.inspect<string>("program")?.globalValue,
      process.env,
    );
    const client = new LanguageClient(
      "gitReview",
      "git review",
      { command, args: [...args, "lsp"], options: { env, cwd: homedir() } },
      {
        // Trust is given to the workspace's folders, so a file from elsewhere must not make git run there.
        documentSelector: folders.map(({ uri }) => ({ scheme: "file", pattern: below(uri) })),
        initializationOptions: {
          diagnostics: settings.get("problems") === true,
          hover: "past",
          codeActions: false,
          codeLens: false,
        } satisfies Partial<Settings>,
        outputChannel: this.#log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
      },
    );
    this.#listenTo(client);
    await client.start();
    const { gitReview } = (client.initializeResult?.capabilities.experimental ?? {}) as {
      gitReview?: unknown;
    };
    if (gitReview === PROTOCOL_VERSION) return client;
    await client.dispose();
    throw new Error(
      "The extension and the git review program are of different versions. Run `git review setup --vscode`, then reload the window.",
    );
  }

  #listenTo(client: LanguageClient): void {
    client.registerFeature({
      fillClientCapabilities: (it) => void (it.experimental = { gitReview: PROTOCOL_VERSION }),
      initialize: () => {},
      getState: () => ({ kind: "static" }),
      clear: () => {},
    });
    client.onDidChangeState(({ newState }) => newState === State.Starting && this.#starts.fire());
    client.onNotification(CHANGED, (changed: Changed) => this.#changes.fire(changed));
    client.onRequest<unknown, void>(CONFIRM, confirm);
    client.onNotification(ShowMessageNotification.type, ({ type, message }) => {
      // A notification names its source by itself.
      notify(
        type === MessageType.Info ? "Information" : "Warning",
        message.replace(/^git review: /, ""),
      );
    });
  }
}

function below(folder: Uri) {
  return { baseUri: folder.toString(), pattern: "**" };
}
