import { type Diagnostic, DiagnosticSeverity, MessageType } from "vscode-languageserver";
import type { ShownOnDisk } from "../../actions/show-on-disk.ts";
import { groupBy } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";
import { lastPlace } from "../../core/review/view.ts";
import { plural, shortId } from "../../core/text/wording.ts";
import { isToFix, type Mark, marksOf } from "./marks.ts";
import { describeFailure, type Feature, type Session, SOURCE } from "./session.ts";
import { threadSummary } from "./thread-text.ts";
import type { WorkTree } from "./work-tree.ts";

/** Each open thread as a diagnostic, in open files and in all others. */
export const diagnostics: Feature = (session) => {
  if (!session.settings.diagnostics) return;
  const publishers = new Map<WorkTree, Publisher>();
  session.workTrees.onDidChange(({ tree, change }) => {
    const publisher = publishers.get(tree) ?? new Publisher(session, tree);
    publishers.set(tree, publisher);
    if (change !== "closed") return void publisher.update();
    publisher.close();
    publishers.delete(tree);
  });
};

/** Keeps the editor's diagnostics for one work tree in line with its review. */
class Publisher {
  readonly #session: Session;
  readonly #tree: WorkTree;
  /** What the editor was last sent, as JSON, by address. */
  #sent = new Map<string, string>();
  /** The threads without a file that the user was told of. */
  readonly #announced = new Set<string>();
  #failure: string | undefined;
  #updates = 0;

  constructor(session: Session, tree: WorkTree) {
    this.#session = session;
    this.#tree = tree;
  }

  async update(): Promise<void> {
    // A burst of changes shares one reading, which only the last of them publishes.
    const update = ++this.#updates;
    try {
      const shown = await this.#tree.threads();
      if (update === this.#updates) this.#show(shown);
      this.#failure = undefined;
    } catch (failure) {
      if (update === this.#updates) this.#fail(failure);
    }
  }

  close(): void {
    this.#updates++;
    this.#publish([]);
  }

  #show(shown: ShownOnDisk): void {
    const marks = marksOf(this.#tree, shown).filter((mark) => isToFix(shown, mark));
    this.#publish(marks);
    this.#announce(marks);
  }

  /** Takes the diagnostics away, as they may be wrong by now, and says why unless nothing was there to take. */
  #fail(failure: unknown): void {
    const message = describeFailure(failure);
    // As in every submodule, where HEAD is detached.
    const hasNoReview = failure instanceof ReviewError && failure.code === "review_not_found";
    const hadThreads = [...this.#sent.values()].some((sent) => sent.includes(SOURCE));
    if (message !== this.#failure && (hadThreads || !hasNoReview))
      this.#session.tell(message, MessageType.Warning);
    this.#failure = message;
    this.#publish([]);
  }

  #publish(marks: readonly Mark[]): void {
    const tree = this.#tree;
    const byPath = groupBy(marks, ({ path }) => path);
    const paths = [...new Set([...byPath.keys(), ...tree.openPaths])].filter((it) => it !== null);
    const files = paths.map((path) => {
      const version = tree.document(path)?.version;
      const diagnostics = (byPath.get(path) ?? []).map(diagnosticOf);
      return { uri: tree.uriOf(path), ...(version !== undefined && { version }), diagnostics };
    });
    const before = this.#sent;
    this.#sent = new Map(files.map((file) => [file.uri, JSON.stringify(file)]));
    // These go first, as an editor's address for a file and ours may be two spellings of one.
    const cleared = [...before.keys()].filter((uri) => !this.#sent.has(uri));
    const changed = files.filter(({ uri }) => before.get(uri) !== this.#sent.get(uri));
    for (const file of [...cleared.map((uri) => ({ uri, diagnostics: [] })), ...changed])
      this.#session.publish(file);
  }

  /** Tells once of each thread that is about no file on disk, which nobody would look for in one. */
  #announce(marks: readonly Mark[]): void {
    const fresh = marks.filter(
      ({ note, path }) => path !== lastPlace(note)?.path && !this.#announced.has(note.id),
    );
    const [first] = fresh;
    if (!first) return;
    for (const { note } of fresh) this.#announced.add(note.id);
    const where = first.path ? `at the top of ${first.path}` : "with `git review show`";
    const count = plural(fresh.length, "open thread is", "open threads are");
    this.#session.tell(
      `${count} on no file here; see ${fresh.length > 1 ? "them" : "it"} ${where}`,
    );
  }
}

function diagnosticOf({ note, range, about }: Mark): Diagnostic {
  const isSevere = note.severity === "high" || note.severity === "critical";
  return {
    range,
    severity: isSevere ? DiagnosticSeverity.Warning : DiagnosticSeverity.Information,
    source: SOURCE,
    code: shortId(note.id),
    message: threadSummary(note, about),
  };
}
