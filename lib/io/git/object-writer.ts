import { dirname, join } from "node:path";
import { type FsClient, writeBlob, writeCommit, writeTree } from "isomorphic-git";
import type { Author } from "../../core/review/event.ts";
import { LooseFiles } from "./loose-files.ts";
import { type Entry, MODES } from "./object-reader.ts";
import { cannotSave, gitText } from "./process.ts";
import type { Repository } from "./repository.ts";

/** The most objects that wait for the disk at once. Each holds a file open. */
const MOST_UNFLUSHED = 64;

export interface NewCommit {
  tree: string;
  parents: string[];
  author: Author;
  message: string;
}

/** Each method gives the new object's id. Nothing is sure to be on disk before `flush`. */
export interface ObjectWriter {
  blob(data: Uint8Array | string): Promise<string>;
  tree(entries: ReadonlyMap<string, Entry>): Promise<string>;
  commit(commit: NewCommit): Promise<string>;
  flush(): Promise<void>;
}

export function objectWriter(repo: Repository): ObjectWriter {
  const usual =
    repo.hashName === "sha1" && join(repo.objectDir) === join(dirname(repo.objectDir), "objects");
  return usual ? inProcess(repo) : throughGit(repo);
}

function inProcess(repo: Repository): ObjectWriter {
  const files = new LooseFiles(repo.config);
  const target = { fs: files.client as FsClient, gitdir: dirname(repo.objectDir) };
  const flush = () =>
    files.flush().catch((cause: Error) => {
      throw cannotSave(cause.message, cause);
    });
  return {
    async blob(data) {
      if (files.unflushed >= MOST_UNFLUSHED) await flush();
      return writeBlob({ ...target, blob: typeof data === "string" ? Buffer.from(data) : data });
    },
    tree: (entries) =>
      writeTree({
        ...target,
        tree: [...entries].map(([path, entry]) => ({ path, ...entry, type: typeOf(entry) })),
      }),
    commit({ tree, parents, author, message }) {
      const person = { ...signature(author), timezoneOffset: 0 };
      return writeCommit({
        ...target,
        commit: { tree, parent: parents, author: person, committer: person, message },
      });
    },
    flush,
  };
}

/**
 * Writes through the git program, for repositories that isomorphic-git cannot write to, such as SHA-256
 * ones.
 */
function throughGit(repo: Repository): ObjectWriter {
  const synced = ["-c", "core.fsync=loose-object"];
  const store = (type: string, input: Uint8Array | string) =>
    gitText(repo, [...synced, "hash-object", "-w", "--no-filters", "--stdin", "-t", type], {
      input,
    });
  return {
    blob: (data) => store("blob", data),
    tree(entries) {
      const lines = [...entries].map(
        ([name, entry]) => `${entry.mode} ${typeOf(entry)} ${entry.oid}\t${name}\0`,
      );
      return gitText(repo, [...synced, "mktree", "-z", "--missing"], { input: lines.join("") });
    },
    commit({ tree, parents, author, message }) {
      const { name, email, timestamp } = signature(author);
      const people = ["author", "committer"].map(
        (role) => `${role} ${name} <${email}> ${timestamp} +0000`,
      );
      return store(
        "commit",
        [`tree ${tree}`, ...parents.map((oid) => `parent ${oid}`), ...people, "", message].join(
          "\n",
        ),
      );
    },
    flush: () => Promise.resolve(),
  };
}

function typeOf({ mode }: Entry): "tree" | "blob" {
  return mode === MODES.tree ? "tree" : "blob";
}

function signature({ name, email }: Author) {
  const clean = (text: string) => text.replace(/[<>\p{Cc}]/gu, "").trim();
  return {
    name: clean(name) || "unknown",
    email: clean(email),
    timestamp: Math.floor(Date.now() / 1000),
  };
}
