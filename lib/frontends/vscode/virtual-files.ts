import {
  Disposable,
  EventEmitter,
  type FileChangeEvent,
  FileChangeType,
  type FileStat,
  FileSystemError,
  type FileSystemProvider,
  FileType,
  type Uri,
} from "vscode";
import { type Virtual, virtualAt } from "./addresses.ts";
import { messageOf } from "./messages.ts";
import { overviewOf } from "./overview.ts";
import type { Reviews } from "./reviews.ts";
import type { Server } from "./server.ts";

interface Served {
  uri: Uri;
  bytes: Buffer;
  mtime: number;
  /** What it was made from. It is read again when that changes. */
  source: string | null;
}

const readOnly = () => {
  throw FileSystemError.NoPermissions();
};

/** The old sides and the overviews, as bytes, so that the editor decodes them as it does the files on disk. */
export class VirtualFiles implements FileSystemProvider {
  readonly #changes = new EventEmitter<FileChangeEvent[]>();
  readonly onDidChangeFile = this.#changes.event;
  readonly #server: Server;
  readonly #reviews: Reviews;
  readonly #served = new Map<string, Served>();

  constructor(server: Server, reviews: Reviews) {
    this.#server = server;
    this.#reviews = reviews;
    reviews.onDidChange(() => {
      for (const [key, { uri, source }] of this.#served) {
        if (source === this.#sourceOf(uri)) continue;
        this.#served.delete(key);
        this.#changes.fire([{ type: FileChangeType.Changed, uri }]);
      }
    });
  }

  async stat(uri: Uri): Promise<FileStat> {
    const { bytes, mtime } = await this.#serve(uri);
    return { type: FileType.File, ctime: 0, mtime, size: bytes.length };
  }

  async readFile(uri: Uri): Promise<Uint8Array> {
    return (await this.#serve(uri)).bytes;
  }

  watch = () => new Disposable(() => {});
  readDirectory = () => [];
  createDirectory = readOnly;
  writeFile = readOnly;
  delete = readOnly;
  rename = readOnly;

  #sourceOf(uri: Uri): string | null {
    const { root = "", document } = virtualAt(uri) ?? {};
    const review = this.#reviews.get(root);
    if (!review) return null;
    if (document?.kind === "overview") return overviewOf(review).text;
    return review.outline?.fingerprint ?? null;
  }

  async #serve(uri: Uri): Promise<Served> {
    const known = this.#served.get(uri.toString());
    if (known) return known;
    const at = virtualAt(uri);
    if (!at) throw FileSystemError.FileNotFound(uri);
    const source = this.#sourceOf(uri);
    const bytes = await this.#read(at.root, at.document, source);
    // The review may have changed during the reading.
    if (source !== this.#sourceOf(uri)) return this.#serve(uri);
    const served = { uri, bytes, source, mtime: Date.now() };
    this.#served.set(uri.toString(), served);
    return served;
  }

  async #read(root: string, document: Virtual, source: string | null): Promise<Buffer> {
    if (document.kind === "overview") return Buffer.from(source ?? "");
    // A tab can be restored before its review is read, or name a work tree that is no longer open.
    if (!this.#reviews.get(root)) return Buffer.alloc(0);
    const file = await this.#server
      .request("oldFile", { root, path: document.path })
      .catch((failure: unknown) => {
        throw FileSystemError.Unavailable(messageOf(failure));
      });
    return Buffer.from(file?.base64 ?? "", "base64");
  }
}
