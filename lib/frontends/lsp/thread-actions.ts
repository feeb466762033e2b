// What can be done in a file: as code actions, as lenses, and the commands behind both.
import {
  type CodeAction,
  CodeLensRefreshRequest,
  type CodeLens,
  type Command,
  MessageType,
} from "vscode-languageserver";
import type { ZodMiniType } from "zod/mini";
import { decideNotes } from "../../actions/decide.ts";
import { ReviewError } from "../../core/error.ts";
import type { NoteView } from "../../core/review/view.ts";
import { doneLabel, orderLabel } from "../../core/text/labels.ts";
import { lineSpan, shortId } from "../../core/text/wording.ts";
import { speakerName } from "../../formats/report/describe.ts";
import { validate } from "../../formats/text/validate.ts";
import { type Argument, ARGUMENTS, commandFor, type CommandName, PREFIX } from "./commands.ts";
import { Drafts } from "./drafts/drafts.ts";
import { isToFix, marksOf, marksOn } from "./marks.ts";
import { linesOf } from "./ranges.ts";
import { describeFailure, type Feature, type Session } from "./session.ts";
import { AppliedSuggestions, suggestionAction } from "./suggestions.ts";
import { firstWords, threadName } from "./thread-text.ts";
import type { TreeFile } from "./work-trees.ts";

type Handlers = { [Name in CommandName]: (file: TreeFile, argument: Argument<Name>) => unknown };

export const threadActions: Feature = (session) => {
  const { codeActions, codeLens } = session.settings;
  if (!codeActions && !codeLens) return;
  const drafts = new Drafts(session);
  const applied = new AppliedSuggestions(session);
  if (codeActions) offerActions(session, drafts);
  if (codeLens) offerLenses(session);
  runCommands(session, {
    add: (file, { lines, suggests }) => drafts.beginNote(file, lines, suggests),
    reply: ({ tree }, { note }) => drafts.beginReply(tree, note),
    moveDraft: (file, { draft, lines }) => drafts.move(draft, file, lines),
    applied: (file, argument) => applied.resolveOnSave(file, argument),
    async decide({ tree }, { note, decision, revision }) {
      const { notes } = await tree.write((options) =>
        decideNotes(decision, [note], { ...options, threadRevision: revision }),
      );
      session.tell(doneLabel({ type: decision, proposal: notes[0]?.proposal }, shortId(note)));
    },
  });
  return {
    ...(codeActions && { codeActionProvider: true }),
    ...(codeLens && { codeLensProvider: {} }),
    executeCommandProvider: { commands: Object.keys(ARGUMENTS).map((name) => PREFIX + name) },
  };
};

function offerActions(session: Session, drafts: Drafts): void {
  session.connection.onCodeAction(({ textDocument: { uri }, range, context }) =>
    session.onFile(uri, (file, shown) => {
      // An editor asks for a kind when it wants to run all such actions, as on saving.
      const wants = (kind = "") => !context.only || context.only.includes(kind);
      const lines = linesOf(range);
      const where = `${lines.start === lines.end ? "line" : "lines"} ${lineSpan(lines.start, lines.end)}`;
      const onThreads = marksOn(file, shown, lines).flatMap(({ note }): CodeAction[] =>
        [
          suggestionAction(session, file, note) ?? [],
          asAction(commandFor(`Reply to ${threadName(note)}`, "reply", { uri, note: note.id })),
          asAction(decision(uri, note, threadName(note))),
        ]
          .flat()
          .map((action) => ({ ...action, kind: "quickfix" })),
      );
      const onLines = [
        commandFor(`Add a note on ${where}`, "add", { uri, lines }),
        commandFor(`Suggest a change to ${where}`, "add", { uri, lines, suggests: true }),
        ...drafts.refusedNotes(file.tree).map(({ name, text }) =>
          commandFor(`Move the draft “${firstWords(text)}” to ${where}`, "moveDraft", {
            uri,
            lines,
            draft: name,
          }),
        ),
      ];
      return [...onThreads, ...onLines.map(asAction)].filter(({ kind }) => wants(kind));
    }),
  );
}

function offerLenses(session: Session): void {
  const { connection, client, workTrees } = session;
  connection.onCodeLens(({ textDocument: { uri } }) =>
    session.onFile(uri, ({ tree, path }, shown) =>
      marksOf(tree, shown)
        .filter((mark) => mark.path === path && isToFix(shown, mark))
        .flatMap(({ note, range }): CodeLens[] => {
          const title = `Reply to ${firstWords(speakerName(note))}`;
          const commands = [
            commandFor(title, "reply", { uri, note: note.id }),
            decision(uri, note),
          ];
          return commands.map((command) => ({ range: { ...range, end: range.start }, command }));
        }),
    ),
  );
  if (!client.workspace?.codeLens?.refreshSupport) return;
  workTrees.onDidChange(({ change }) => {
    if (change !== "text") session.send(() => connection.sendRequest(CodeLensRefreshRequest.type));
  });
}

function runCommands(session: Session, handlers: Handlers): void {
  session.connection.onExecuteCommand(async ({ command, arguments: [given] = [] }) => {
    try {
      const name = Object.keys(ARGUMENTS).find((it) => PREFIX + it === command) as CommandName;
      if (!name) throw new ReviewError("usage", `there is no command '${command}'`);
      const argument = validate(
        ARGUMENTS[name] as ZodMiniType<{ uri: string }>,
        given,
        "the argument",
      );
      const file = await session.workTrees.fileAt(argument.uri);
      if (!file) throw new ReviewError("not_a_repository", `${argument.uri} is in no work tree`);
      await handlers[name](file, argument as never);
    } catch (failure) {
      // Some editors only log an error that answers a command.
      session.tell(describeFailure(failure), MessageType.Error);
    }
    return null;
  });
}

/** Resolves an open thread, and reopens any other. */
function decision(uri: string, { id, status, revision }: NoteView, object?: string): Command {
  const type = status === "open" ? "resolve" : "reopen";
  return commandFor(orderLabel(type, object), "decide", {
    uri,
    note: id,
    revision,
    decision: type,
  });
}

function asAction(command: Command): CodeAction {
  return { title: command.title, command };
}
