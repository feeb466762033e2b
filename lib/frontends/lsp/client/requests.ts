// Answers the requests of `protocol.ts`. Each is a check of its input and a call of an action.
import { MessageType } from "vscode-languageserver";
import { browseFile } from "../../../actions/browse.ts";
import { sendDraft } from "../../../actions/drafts.ts";
import { moveNote } from "../../../actions/move.ts";
import { syncReviews } from "../../../actions/sync.ts";
import { markViewed } from "../../../actions/viewed.ts";
import { browseBlobs } from "../../../actions/web.ts";
import { withdrawComments } from "../../../actions/withdraw.ts";
import { isRecord } from "../../../core/collections.ts";
import { asReviewError, ReviewError } from "../../../core/error.ts";
import { defaultKind, suggestionsOf } from "../../../core/review/suggestion.ts";
import { COMMAND_LINE, type Spelling } from "../../../core/text/phrase.ts";
import type { WriteOptions } from "../../../engine/options.ts";
import type { Traffic } from "../../../engine/sync/traffic.ts";
import { validate } from "../../../formats/text/validate.ts";
import { disclosure, drawSync } from "../../cli/views/sync.ts";
import { checkSameReview } from "../note-lines.ts";
import type { Feature, Session } from "../session.ts";
import type { WorkTree } from "../work-tree.ts";
import {
  CHANGED,
  type Changed,
  CONFIRM,
  PREFIX,
  PROTOCOL_VERSION,
  type Question,
} from "./methods.ts";
import { readOutline } from "./outline.ts";
import { PARAMETERS, type ParametersOf, type Request, type Results } from "./protocol.ts";
import { placeSelection, requireFile } from "./selection.ts";
import { editSuggestedBy } from "./suggested-edit.ts";
import { readThreads } from "./threads.ts";

type Handlers = { [Name in Request]: (input: ParametersOf<Name>) => Promise<Results[Name]> };

const BUTTON_NAMES: Record<string, string> = { withdraw: "Withdraw", sync: "Sync Reviews" };

/** An action that such an editor has a button for goes by that button's name. */
const BUTTONS: Spelling = {
  ...COMMAND_LINE,
  action: (mention) => BUTTON_NAMES[mention.action] ?? COMMAND_LINE.action(mention),
};

export const clientRequests: Feature = (session) => {
  const { connection, workTrees, client } = session;
  const handlers = handlersFor(session);
  const register = <Name extends Request>(name: Name) =>
    connection.onRequest<unknown, void>(PREFIX + name, (given: unknown) =>
      session.answer(() =>
        handlers[name](validate(PARAMETERS[name], given, "the request") as ParametersOf<Name>),
      ),
    );
  for (const name of Object.keys(PARAMETERS)) register(name as Request);
  if (isRecord(client.experimental) && client.experimental.gitReview) {
    workTrees.onDidChange(({ tree, change }) =>
      session.send(() =>
        connection.sendNotification(CHANGED, { root: tree.uri, change } satisfies Changed),
      ),
    );
  }
  return { experimental: { gitReview: PROTOCOL_VERSION } };
};

function handlersFor(session: Session): Handlers {
  const { connection, workTrees } = session;
  const treeAt = async (root: string): Promise<WorkTree> => {
    const tree = await workTrees.treeAt(root);
    if (tree) return tree;
    throw new ReviewError("not_a_repository", `${root} is not in a git repository`);
  };
  /** A write's warnings are told each time, as they are about that write. */
  const write = async <Result>(
    { root, review }: { root: string; review?: string },
    action: (options: WriteOptions) => Promise<Result>,
  ) => {
    const onWarning = (warning: string) => session.tell(warning, MessageType.Warning);
    return (await treeAt(root)).write((options) =>
      action({ ...options, onWarning, spelling: BUTTONS, review: review ?? options.review }),
    );
  };

  return {
    outline: async ({ root }) => readOutline(await treeAt(root)),

    threads: async ({ root }) => readThreads(await treeAt(root)),

    locate: async ({ uri }) => {
      const file = await workTrees.fileAt(uri);
      return file && { root: file.tree.uri };
    },

    oldFile: async ({ root, path }) =>
      (await treeAt(root)).run(async (options) => {
        const content = await browseFile("old", path, options);
        if (!content) return null;
        const [bytes] = await browseBlobs([content.id], options);
        if (bytes) return { base64: bytes.toString("base64") };
        throw new ReviewError("limit_exceeded", `${path} is too large to show`);
      }),

    addNote: async (input) => {
      const { text, severity } = input;
      const locate = await placeSelection(workTrees, input.on);
      const kind = defaultKind(suggestionsOf({ body: text })[0]);
      return write(input, async (options) => {
        if (input.begunIn !== undefined) await checkSameReview(input.begunIn, options);
        const target = { type: "note", ...(await locate(options)) } as const;
        return sendDraft({ target, text, severity, kind }, options);
      });
    },

    send: ({ draft, revision, fingerprint, ...of }) =>
      write(of, (options) => sendDraft(draft, { ...options, revision, fingerprint })).catch(
        (failure: unknown) => {
          if (asReviewError(failure).code !== "revision_conflict") throw failure;
          const what = draft.target.type === "verdict" ? "code" : "review";
          throw new ReviewError("revision_conflict", `the ${what} has changed since it was shown`, {
            hint: "look at what is new, and try again",
          });
        },
      ),

    withdraw: async (input) => {
      const { erased, notes } = await write(input, (it) => withdrawComments([input.comment], it));
      if (erased) return "Withdrawn and erased.";
      const forge = notes.some((it) => it.posted) ? " Delete it on the pull request by hand." : "";
      return `Withdrawn. It had left this clone, so its text is still in the history.${forge}`;
    },

    move: async (input) => {
      const locate = await placeSelection(workTrees, input.to);
      await write(input, async (options) => {
        const { place, seen } = await locate(options);
        return moveNote(input.note, place ?? {}, { ...options, seen });
      });
      return null;
    },

    suggestion: async ({ uri, comment, shown }) =>
      editSuggestedBy(await requireFile(workTrees, uri), comment, shown),

    viewed: async ({ path, seen, undo, ...of }) => {
      await write(of, (options) => markViewed([path], { ...options, fromRoot: true, seen, undo }));
      return null;
    },

    // It does not wait its turn: the network, or a question, would hold up every reading.
    sync: async ({ root }) => {
      const tree = await treeAt(root);
      const confirm = (traffic: Traffic) =>
        connection.sendRequest<boolean>(CONFIRM, {
          title: `Send review ${traffic.id}?`,
          detail: `${disclosure(traffic)}.`,
          yes: "Send",
        } satisfies Question);
      const { cwd, env } = await tree.run((options) => Promise.resolve(options));
      const onWarning = (warning: string) => session.tell(warning, MessageType.Warning);
      return drawSync(await syncReviews({ cwd, env, confirm, onWarning }));
    },
  };
}
