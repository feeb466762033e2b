import {
  commands,
  EventEmitter,
  ThemeColor,
  ThemeIcon,
  type TreeDataProvider,
  TreeItem,
  TreeItemCheckboxState,
  TreeItemCollapsibleState,
  Uri,
  window,
} from "vscode";
import { groupBy } from "../../core/collections.ts";
import { plural } from "../../core/text/wording.ts";
import { visibleLine } from "../../formats/text/visible.ts";
import type { FileOutline, ShownThread } from "../lsp/client/protocol.ts";
import { commandId, FILES_VIEW, type ReviewCommand } from "./manifest.ts";
import type { Review, Reviews } from "./reviews.ts";

/** A line of the tree. It is also what its commands get. */
export class Entry extends TreeItem {
  readonly review: Review;
  file: FileOutline | undefined;
  children: Entry[] = [];

  constructor(review: Review, id: string, label: string, rest: Partial<Entry> = {}) {
    super(label, TreeItemCollapsibleState[rest.children ? "Expanded" : "None"]);
    this.review = review;
    Object.assign(this, rest, { id: `${review.root} ${id}` });
  }
}

/** The view of each review's changed files. */
export class FileTree implements TreeDataProvider<Entry> {
  readonly #changes = new EventEmitter<void>();
  readonly onDidChangeTreeData = this.#changes.event;
  readonly view = window.createTreeView(FILES_VIEW, {
    treeDataProvider: this,
    manageCheckboxStateManually: true,
  });
  readonly #reviews: Reviews;
  #drawn = "";

  constructor(reviews: Reviews) {
    this.#reviews = reviews;
    reviews.onDidChange(() => this.#update());
  }

  getTreeItem(entry: Entry): TreeItem {
    return entry;
  }

  getChildren(parent?: Entry): Entry[] {
    if (parent) return parent.children;
    const { all } = this.#reviews;
    return all.length === 1 ? all.flatMap(entriesOf) : all.map(reviewEntry);
  }

  /** Draws it anew, which also takes back a tick that was refused. */
  redraw(): void {
    this.#changes.fire();
  }

  #update(): void {
    const { all } = this.#reviews;
    // Most changes only move threads, which the tree does not show.
    const drawn = JSON.stringify(
      all.map(({ root, outline, failure, threads }) => [
        [root, outline, failure],
        threads.map(({ pending, path, document }) => [pending, path, document.kind]),
      ]),
    );
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    const [only] = all.length === 1 ? all : [];
    this.view.description = only ? progressOf(only) : "";
    const files = all.flatMap(({ outline }) => outline?.files ?? []);
    const paths = files.map(({ uri }) => Uri.parse(uri).fsPath);
    void commands.executeCommand("setContext", "gitReview.count", all.length);
    void commands.executeCommand("setContext", "gitReview.changedFiles", paths);
    this.redraw();
  }
}

function reviewEntry(review: Review): Entry {
  const label = review.outline?.folder ?? Uri.parse(review.root).fsPath;
  return new Entry(review, "", label, {
    description: progressOf(review),
    iconPath: new ThemeIcon("repo"),
    contextValue: "review",
    children: entriesOf(review),
  });
}

function progressOf({ outline }: Review): string {
  const { files = [] } = outline ?? {};
  const viewed = files.filter(({ mark }) => mark === "viewed");
  return files.length > 0 ? `${viewed.length} of ${files.length} viewed` : "";
}

function entriesOf(review: Review): Entry[] {
  const { outline, failure, threads } = review;
  const about = (id: string, label: string, iconPath: ThemeIcon, rest?: Partial<Entry>) =>
    opening("openOverview", new Entry(review, id, label, { iconPath, tooltip: label, ...rest }));
  const warning = new ThemeIcon("warning", new ThemeColor("list.warningForeground"));
  if (!outline) return [about("failure", failure ?? "", warning)];
  if (!outline.active)
    return [about("none", `${outline.title} has nothing to review`, new ThemeIcon("info"))];
  const inOverview = threads.filter(({ document }) => document.kind === "overview");
  const byPath = groupBy(threads, ({ path }) => path);
  const fileEntry = (file: FileOutline, label: string) => {
    const on = [...new Set([file.path, file.oldPath ?? file.path])];
    return changedFile(
      review,
      file,
      label,
      on.flatMap((path) => byPath.get(path) ?? []),
    );
  };
  return [
    about("overview", outline.title, new ThemeIcon("book"), { description: openIn(inOverview) }),
    ...outline.cautions.map((it, at) => about(`caution ${at}`, it, warning)),
    ...outline.verdicts.map((it, at) => about(`verdict ${at}`, it, new ThemeIcon("person"))),
    ...inFolders(review, outline.files, "", fileEntry),
  ];
}

/** Folders first. One that holds nothing but another shares its line. */
function inFolders(
  review: Review,
  files: readonly FileOutline[],
  prefix: string,
  fileEntry: (file: FileOutline, label: string) => Entry,
): Entry[] {
  const folderOf = ({ path }: FileOutline, above: string) =>
    path.slice(0, path.indexOf("/", above.length) + 1);
  const groups = groupBy(files, (file) => folderOf(file, prefix));
  const folders = [...groups].flatMap(([folder, inside]) => {
    if (folder === "") return [];
    for (;;) {
      const [below, ...others] = new Set(inside.map((file) => folderOf(file, folder)));
      if (!below || others.length > 0) break;
      folder = below;
    }
    const children = inFolders(review, inside, folder, fileEntry);
    const label = visibleLine(folder.slice(prefix.length, -1));
    return new Entry(review, `folder ${folder}`, label, { children });
  });
  const own = groups.get("") ?? [];
  return [...folders, ...own.map((it) => fileEntry(it, visibleLine(it.path.slice(prefix.length))))];
}

function changedFile(review: Review, file: FileOutline, label: string, threads: ShownThread[]) {
  const { path, oldPath, uri, mark, facts } = file;
  const told = [openIn(threads), mark === "changed" && "changed since viewed", ...facts];
  const entry = new Entry(review, `file ${path}`, label, {
    file,
    resourceUri: Uri.parse(uri),
    description: told.filter(Boolean).join(" · "),
    tooltip: visibleLine(oldPath && oldPath !== path ? `${oldPath} → ${path}` : path),
    checkboxState: {
      state: TreeItemCheckboxState[mark === "viewed" ? "Checked" : "Unchecked"],
      tooltip: "Viewed",
    },
  });
  return opening("openDiff", entry);
}

function opening(command: ReviewCommand, entry: Entry): Entry {
  const { review, file } = entry;
  entry.command = { command: commandId(command), title: "Open", arguments: [{ review, file }] };
  return entry;
}

function openIn(threads: readonly ShownThread[]): string {
  const open = threads.filter(({ pending }) => pending).length;
  return open > 0 ? plural(open, "thread") : "";
}
