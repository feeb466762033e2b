import { finished, type Readable, type Writable } from "node:stream";
import {
  createConnection,
  StreamMessageReader,
  StreamMessageWriter,
  TextDocumentSyncKind,
} from "vscode-languageserver/node";
import type { WriteOptions } from "../../engine/options.ts";
import { packageVersion } from "../../io/package-files.ts";
import { clientRequests } from "./client/requests.ts";
import { diagnostics } from "./diagnostics.ts";
import { hover } from "./hover.ts";
import { type Feature, Session } from "./session.ts";
import { threadActions } from "./thread-actions.ts";

const FEATURES: Feature[] = [diagnostics, hover, threadActions, clientRequests];

/** Serves until the editor says to exit or closes standard input. Standard output belongs to the protocol. */
export function serve(options: WriteOptions): void {
  const close = listen(process.stdin, process.stdout, options);
  finished(process.stdin, { writable: false }, () => void close().then(() => process.exit()));
}

/** Answers one editor. Gives the way to stop, which waits for the writes that are under way. */
export function listen(
  input: Readable,
  output: Writable,
  options: WriteOptions,
): () => Promise<void> {
  // Given bare streams, the library would end the process with them, in the middle of a write too.
  const connection = createConnection(
    new StreamMessageReader(input),
    new StreamMessageWriter(output),
  );
  let session: Session | undefined;
  const close = async () => session?.close();
  connection.onInitialize((params) => {
    const started = (session = new Session(connection, params, options));
    const offered = FEATURES.map((feature) => feature(started));
    connection.onInitialized(() => started.start());
    return {
      serverInfo: { name: "git-review", version: packageVersion() },
      capabilities: Object.assign(
        {
          // Whole texts, as editors disagree on whether a lone carriage return ends a line.
          textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Full, save: true },
          workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
        },
        ...offered,
      ),
    };
  });
  connection.onShutdown(close);
  connection.listen();
  return close;
}
