import { join } from "node:path";
import { PassThrough } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { isDeepStrictEqual } from "node:util";
import * as assert from "uvu/assert";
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
  answers = { "window/showDocument": () => ({ success: true }) } as Record<
    string,
    (params) => unknown
  >;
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

  save(path, text) {
    this.repo.write(path, text);
    return this.type(path, text).then(() =>
      this.notify("textDocument/didSave", { textDocument: { uri: this.uri(path) } }),
    );
  }

  close(path) {
    return this.notify("textDocument/didClose", { textDocument: { uri: this.uri(path) } });
  }

  /** A file's diagnostics as they were last sent. */
  diagnostics(path) {
    const sent = this.all("textDocument/publishDiagnostics");
    return sent.findLast(({ uri }) => uri === this.uri(path))?.diagnostics ?? [];
  }

  /** Waits until a file's diagnostics are these, each as `LINE MESSAGE` with lines from 1. */
  async shows(path, ...wanted) {
    const now = () =>
      this.diagnostics(path).map((it) => `${it.range.start.line + 1} ${it.message}`);
    await this.until(() => isDeepStrictEqual(now(), wanted)).catch(() => {});
    assert.equal(now(), wanted);
  }

  get messages() {
    return this.all("window/showMessage").map(({ message }) => message);
  }

  /** Waits for a message, and takes it off those that were heard. */
  async told(pattern) {
    const isIt = ({ method, params }) =>
      method === "window/showMessage" && pattern.test(params.message);
    const heard = await this.until(() => this.heard.find(isIt));
    this.heard.splice(this.heard.indexOf(heard), 1);
    return heard.params.message;
  }

  async hover(path, line) {
    const position = { line: line - 1, character: 0 };
    const params = { textDocument: { uri: this.uri(path) }, position };
    return (await this.request("textDocument/hover", params))?.contents.value;
  }

  /** The code actions for whole lines, selected as editors do: up to the start of the next. */
  actions(path, start, end = start, context = {}) {
    return this.request("textDocument/codeAction", {
      textDocument: { uri: this.uri(path) },
      range: { start: { line: start - 1, character: 0 }, end: { line: end, character: 0 } },
      context: { diagnostics: [], ...context },
    });
  }

  /** Runs the command of the code action whose title starts so, and gives the action. */
  async act(title, path, start, end = start) {
    const actions = await this.actions(path, start, end);
    const action = actions.find((it) => it.title.startsWith(title));
    assert.ok(action, `no '${title}' among ${JSON.stringify(actions.map((it) => it.title))}`);
    await this.request("workspace/executeCommand", action.command);
    return action;
  }

  /** Waits until `look` gives something, and gives that. */
  async until(look) {
    for (
      const end = Date.now() + Number(process.env.LSP_PATIENCE_MS ?? 60_000);
      Date.now() < end;
      await sleep(10)
    ) {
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
