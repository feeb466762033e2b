import { join } from "node:path";
import { PassThrough } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { createMessageConnection } from "vscode-languageserver/node";
import { listen } from "../../lib/frontends/lsp/server.ts";

const CAPABILITIES = {
  workspace: { applyEdit: true, workspaceFolders: true, workspaceEdit: { documentChanges: true } },
  textDocument: { hover: { contentFormat: ["markdown"] } },
  window: { showDocument: { support: true } },
};

/** An editor that talks to a server in this process. */
export class Editor {
  repo;
  connection;
  capabilities;
  /** Every notification and request of the server, as `{method, params}`. */
  heard = [] as { method: string; params }[];
  /** How to answer the server's requests, by method. */
  answers = {};
  #stop;
  #version = 0;

  static async start(repo, params = {}) {
    const editor = new Editor(repo);
    ({ capabilities: editor.capabilities } = await editor.request("initialize", {
      processId: null,
      rootUri: editor.uri(""),
      capabilities: CAPABILITIES,
      ...params,
    }));
    await editor.notify("initialized", {});
    return editor;
  }

  constructor(repo) {
    const [up, down] = [new PassThrough(), new PassThrough()];
    this.repo = repo;
    this.#stop = listen(up, down, { env: repo.env });
    this.connection = createMessageConnection(down, up);
    this.connection.onNotification((method, params) => void this.heard.push({ method, params }));
    this.connection.onRequest((method, params) => {
      this.heard.push({ method, params });
      return this.answers[method]?.(params) ?? null;
    });
    this.connection.listen();
  }

  uri(path) {
    return pathToFileURL(join(this.repo.cwd, path)).href;
  }

  request(method, params?) {
    return this.connection.sendRequest(method, params);
  }

  notify(method, params) {
    return this.connection.sendNotification(method, params);
  }

  /** The parameters of all that the server has sent by this method. */
  all(method) {
    return this.heard.filter((it) => it.method === method).map(({ params }) => params);
  }

  open(path, text = this.repo.read(path)) {
    const textDocument = { uri: this.uri(path), languageId: "", version: ++this.#version, text };
    return this.notify("textDocument/didOpen", { textDocument });
  }

  type(path, text) {
    return this.notify("textDocument/didChange", {
      textDocument: { uri: this.uri(path), version: ++this.#version },
      contentChanges: [{ text }],
    });
  }

  /** Waits until `look` gives something, and gives that. */
  async until(look) {
    for (const end = Date.now() + 60_000; Date.now() < end; await sleep(10)) {
      const found = await look();
      if (found) return found;
    }
    throw new Error(`never came: ${look}\n${JSON.stringify(this.heard.slice(-5), null, 1)}`);
  }

  async stop() {
    await this.#stop();
    this.connection.dispose();
  }
}
