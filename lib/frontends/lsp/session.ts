import {
  type ClientCapabilities,
  type Connection,
  type InitializeParams,
  LSPErrorCodes,
  MessageType,
  type PublishDiagnosticsParams,
  ResponseError,
  type ServerCapabilities,
  ShowMessageNotification,
  TextDocuments,
} from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { ShownOnDisk } from "../../actions/show-on-disk.ts";
import { asReviewError } from "../../core/error.ts";
import type { WriteOptions } from "../../engine/options.ts";
import { withoutLinks } from "../../formats/text/markdown.ts";
import { validate } from "../../formats/text/validate.ts";
import { visibleLine } from "../../formats/text/visible.ts";
import { Settings } from "./settings.ts";
import { type TreeFile, WorkTrees } from "./work-trees.ts";

/** One part of the server. It registers its handlers, and gives the capabilities that it adds. */
export type Feature = (session: Session) => ServerCapabilities | void;

/** What an editor shows as the origin of a diagnostic or a message. */
export const SOURCE = "git review";

/** One editor's connection, with all that the features share. */
export class Session {
  readonly connection: Connection;
  readonly client: ClientCapabilities;
  readonly settings: Settings;
  readonly documents = new TextDocuments(TextDocument);
  readonly workTrees: WorkTrees;
  readonly #folders: string[];
  readonly #finishers: (() => Promise<unknown>)[] = [];
  readonly #isEglot: boolean;
  readonly #warned = new Set<string>();

  constructor(connection: Connection, params: InitializeParams, options: WriteOptions) {
    this.connection = connection;
    this.client = params.capabilities;
    this.#isEglot = params.clientInfo?.name === "Eglot";
    this.settings = this.#readSettings(params.initializationOptions);
    this.#folders =
      params.workspaceFolders?.map(({ uri }) => uri) ?? (params.rootUri ? [params.rootUri] : []);
    this.workTrees = new WorkTrees(
      { ...options, onWarning: (warning) => this.warnOnce(warning) },
      (failure) => this.warnOnce(describeFailure(failure)),
    );
  }

  /** Opens the folders, and follows the editor from now on. */
  start(): void {
    const { connection, documents, workTrees } = this;
    for (const uri of this.#folders) workTrees.addFolder(uri);
    if (this.client.workspace?.workspaceFolders) {
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        for (const { uri } of added) workTrees.addFolder(uri);
        for (const { uri } of removed) workTrees.removeFolder(uri);
      });
    }
    documents.onDidChangeContent(({ document }) => workTrees.setDocument(document));
    documents.onDidSave(({ document }) => workTrees.setDocument(document, "code"));
    documents.onDidClose(({ document }) => workTrees.closeDocument(document.uri));
    documents.listen(connection);
  }

  /** An address as this editor can read it. Eglot takes each escaped byte for a character, so it gets letters. */
  spelled(uri: string): string {
    return this.#isEglot ? uri.replace(/(%[89a-f][0-9a-f])+/gi, decodeURIComponent) : uri;
  }

  publish({ uri, ...rest }: PublishDiagnosticsParams): void {
    this.send(() => this.connection.sendDiagnostics({ uri: this.spelled(uri), ...rest }));
  }

  /** Shows a message, which needs no answer. */
  tell(message: string, type: MessageType = MessageType.Info): void {
    const params = { type, message: `${SOURCE}: ${withoutLinks(visibleLine(message))}` };
    this.send(() => this.connection.sendNotification(ShowMessageNotification.type, params));
  }

  /** Shows a warning the first time only, as each keystroke would bring it again. */
  warnOnce(warning: string): void {
    if (!this.#warned.has(warning)) this.tell(warning, MessageType.Warning);
    this.#warned.add(warning);
  }

  /** Sends what needs no answer. It fails only if the editor has gone, and then nobody is left to tell. */
  send(sending: () => Promise<unknown>): void {
    (async () => sending())().catch(() => {});
  }

  /** The answer to a request. A failure becomes an error whose `data` is what `--json` prints as `error`. */
  async answer<Result>(work: () => Promise<Result>): Promise<Result> {
    try {
      return await work();
    } catch (failure) {
      const data = asReviewError(failure).toJSON();
      throw new ResponseError(LSPErrorCodes.RequestFailed, describeFailure(failure), data);
    }
  }

  /**
   * The answer to a question that an editor asks unprompted, about a file with its review. Null outside any work
   * tree, and where the review cannot be read, which the diagnostics report once.
   */
  onFile<Result>(
    uri: string,
    work: (file: TreeFile, shown: ShownOnDisk) => Promise<Result> | Result,
  ): Promise<Result | null> {
    return this.answer(async () => {
      const file = await this.workTrees.fileAt(uri).catch(() => null);
      const shown = await file?.tree.threads().catch(() => null);
      return file && shown ? work(file, shown) : null;
    });
  }

  /** Has `finish` run before the work trees close. */
  beforeClose(finish: () => Promise<unknown>): void {
    this.#finishers.push(finish);
  }

  async close(): Promise<void> {
    await this.workTrees.all();
    await Promise.all(this.#finishers.map((finish) => finish()));
    await this.workTrees.close();
  }

  #readSettings(given: unknown): Settings {
    try {
      // Lua has one empty table, which arrives as a list.
      const isEmpty = Object.keys(given ?? {}).length === 0;
      return validate(Settings, isEmpty ? {} : given, "initializationOptions");
    } catch (failure) {
      this.warnOnce(describeFailure(failure));
      return Settings.parse({});
    }
  }
}

/** A failure on one line, with its way out. */
export function describeFailure(failure: unknown): string {
  const { message, hint } = asReviewError(failure);
  return visibleLine(hint ? `${message}; ${hint}` : message);
}
