// The extension's package.json. It is code so that the compiler ties each command to its handler.
import { EXTENSION } from "../../io/vscode/identity.ts";

/** The id of the comment controller, and the scheme of the documents that are not on disk. */
export const OURS = "git-review";
export const FILES_VIEW = "gitReview.files";
export const SETTINGS = "gitReview";

/** Commands that act on a thread or a comment, and so are not in the palette. */
const THREAD_COMMANDS = {
  addNote: { title: "Add Note", enablement: "!commentIsEmpty" },
  addNoteAs: { title: "Add with Severity…", enablement: "!commentIsEmpty" },
  discardNote: { title: "Discard" },
  reply: { title: "Reply", enablement: "!commentIsEmpty" },
  resolve: { title: "Resolve", icon: "$(check)" },
  reopen: { title: "Reopen", icon: "$(issue-reopened)" },
  dismiss: { title: "Dismiss" },
  acceptRisk: { title: "Accept the Risk" },
  move: { title: "Move to the Selected Lines", icon: "$(pin)" },
  edit: { title: "Edit", icon: "$(edit)" },
  saveEdit: { title: "Save", enablement: "!commentIsEmpty" },
  cancelEdit: { title: "Cancel" },
  withdraw: { title: "Withdraw", icon: "$(trash)" },
  apply: { title: "Apply Suggestion", icon: "$(git-pull-request-go-to-changes)" },
};

/** Commands that open a box in the active editor. */
const EDITOR_COMMANDS = {
  noteLines: { title: "Add a Note on These Lines" },
  noteFile: { title: "Add a Note on This File" },
  suggest: { title: "Suggest a Change to These Lines" },
};

const REVIEW_COMMANDS = {
  openOverview: { title: "Open Overview", icon: "$(book)" },
  openDiff: { title: "Open the File's Diff", icon: "$(diff)" },
  toggleViewed: { title: "Mark or Unmark the File as Viewed", icon: "$(eye)" },
  approve: { title: "Approve", icon: "$(pass)" },
  requestChanges: { title: "Request Changes", icon: "$(request-changes)" },
  sync: { title: "Sync Reviews", icon: "$(sync)" },
  restart: { title: "Restart the Server" },
};

export type ThreadCommand = keyof typeof THREAD_COMMANDS;
export type ReviewCommand = keyof typeof REVIEW_COMMANDS;
export type EditorCommand = keyof typeof EDITOR_COMMANDS;
type Command = ThreadCommand | EditorCommand | ReviewCommand;

export const commandId = (name: string) => `gitReview.${name}`;

/** A menu's entries in their order, each with its condition. */
function menu(group: string, always: string, entries: Partial<Record<Command, string>>) {
  return Object.entries(entries).map(([name, when], at) => ({
    command: commandId(name),
    group: `${group}@${at + 1}`,
    when: when ? `${always} && ${when}` : always,
  }));
}

const IN_THREAD = `commentController == ${OURS}`;
const threadHas = (word: string) => `commentThread =~ /\\b${word}\\b/`;
const commentIs = (word: string) => `comment =~ /\\b${word}\\b/`;
const VERDICTS = { approve: "", requestChanges: "", sync: "" };

const MENUS = {
  commandPalette: Object.keys(THREAD_COMMANDS).map((name) => ({
    command: commandId(name),
    when: "false",
  })),
  "comments/commentThread/context": menu("inline", IN_THREAD, {
    addNote: "commentThreadIsEmpty",
    addNoteAs: "commentThreadIsEmpty",
    discardNote: "commentThreadIsEmpty",
    reply: "!commentThreadIsEmpty",
    resolve: threadHas("resolve"),
    reopen: threadHas("reopen"),
    dismiss: threadHas("dismiss"),
    acceptRisk: threadHas("accept-risk"),
  }),
  "comments/commentThread/title": menu("inline", IN_THREAD, {
    move: threadHas("movable"),
    // These are not given the box's text, and would leave it looking sent.
    resolve: `commentIsEmpty && ${threadHas("resolve")}`,
    reopen: `commentIsEmpty && ${threadHas("reopen")}`,
  }),
  "comments/comment/title": menu("inline", IN_THREAD, {
    apply: commentIs("applicable"),
    edit: commentIs("editable"),
    withdraw: commentIs("withdrawable"),
  }),
  "comments/comment/context": menu("inline", IN_THREAD, { saveEdit: "", cancelEdit: "" }),
  "editor/context": menu("review", "activeEditorHasCommentingRange && gitReview.count", {
    noteLines: "",
    suggest: "!editorReadonly",
    noteFile: "",
  }),
  "editor/title": menu("navigation", "resourcePath in gitReview.changedFiles", {
    openDiff: "!isInDiffEditor",
    toggleViewed: "",
  }),
  "view/title": menu("navigation", `view == ${FILES_VIEW} && gitReview.count == 1`, VERDICTS),
  "view/item/context": menu("inline", `view == ${FILES_VIEW} && viewItem == review`, VERDICTS),
};

export function manifest(version: string) {
  return {
    ...EXTENSION,
    displayName: "git review",
    description: "Code review that lives in the git repository",
    version,
    license: "MIT",
    categories: ["SCM Providers"],
    engines: { vscode: "^1.100.0" },
    main: "./extension.cjs",
    extensionKind: ["workspace"],
    capabilities: {
      untrustedWorkspaces: {
        supported: false,
        description: "It runs git, and a repository's settings can make git run other programs.",
      },
      virtualWorkspaces: false,
    },
    activationEvents: ["onStartupFinished", `onFileSystem:${OURS}`],
    contributes: {
      commands: Object.entries({ ...THREAD_COMMANDS, ...EDITOR_COMMANDS, ...REVIEW_COMMANDS }).map(
        ([name, rest]) => ({
          command: commandId(name),
          category: "Review",
          ...rest,
        }),
      ),
      menus: MENUS,
      viewsContainers: {
        activitybar: [{ id: "gitReview", title: "Review", icon: "$(comment-discussion)" }],
      },
      views: { gitReview: [{ id: FILES_VIEW, name: "Files", icon: "$(comment-discussion)" }] },
      viewsWelcome: [
        {
          view: FILES_VIEW,
          contents: `No folder here is in a git repository, or git review has not started.\n[Restart the Server](command:${commandId("restart")})`,
        },
      ],
      configuration: {
        title: "git review",
        properties: {
          [`${SETTINGS}.program`]: {
            type: "string",
            default: "",
            // Only the user's own settings count for this scope, never a workspace's.
            scope: "machine",
            markdownDescription:
              "The full path of `git-review`. By default it is the one that ran `git review setup --vscode`, else the one on PATH.",
          },
          [`${SETTINGS}.problems`]: {
            type: "boolean",
            default: false,
            description: "Also list the open threads under Problems, and underline their code.",
          },
        },
      },
    },
  };
}
