import { useEffect, useState } from "preact/hooks";
import { EMPTY_DRAFT, type Target, targetKey } from "../../../../core/review/draft.ts";
import { eventsLabel, orderLabel } from "../../../../core/text/labels.ts";
import { plural } from "../../../../core/text/wording.ts";

import { app } from "../state/app.ts";
import { compose } from "../state/compose.ts";
import { call } from "../state/connection.ts";
import { KEYS } from "../state/keys.ts";
import { describeFailure, type Question, tell } from "../state/notices.ts";
import { postInWords, syncInWords } from "../state/remote.ts";
import type { ReviewPage } from "../state/review-page.ts";
import { sendDraft } from "../state/writes.ts";
import { Banner, Dialog, Message } from "./bits.tsx";
import { Behind, Outdated } from "./code-state.tsx";
import { draftTitle, Editor } from "./composer.tsx";
import { gist } from "./markdown.tsx";

const close = () => app.show(null);

export function Help() {
  return (
    <Dialog title="Keyboard shortcuts" wide onClose={close}>
      <div class="keys" tabIndex={0} role="group" aria-label="Keys">
        {Object.entries(KEYS).map(([title, bindings]) => (
          <div>
            <h3>{title}</h3>
            {bindings.map(({ keys, does }) => (
              <div class="actions">
                <span class="grow">{does}</span>
                {Object.keys(keys).map((key) => (
                  <kbd>{key}</kbd>
                ))}
              </div>
            ))}
          </div>
        ))}
        <p class="muted">
          In a text box, Ctrl-Enter sends, and Escape leaves it and keeps the text.
        </p>
      </div>
    </Dialog>
  );
}

export function Confirm({ question }: { question: Question }) {
  return (
    <Dialog title={question.title} onClose={() => question.answer(false)}>
      <div class="dialog-body">
        <p>
          <Message text={question.text} />
        </p>
        <div class="actions">
          <span class="grow" />
          <button onClick={() => question.answer(false)}>Cancel</button>
          <button class="primary" onClick={() => question.answer(true)}>
            {question.yes}
          </button>
        </div>
      </div>
    </Dialog>
  );
}

function DraftList({ page, but }: { page: ReviewPage; but?: Target }) {
  const open = async (target: Target) => {
    if (target.type === "verdict") return app.show("finish");
    close();
    if (page.tab !== "changes") await app.go({ scope: page.scope });
    compose(page, target);
  };
  const drafts = page.drafts.typed.filter(
    ({ target }) => !but || targetKey(target) !== targetKey(but),
  );
  if (drafts.length === 0) return but ? null : <p class="muted">You have no drafts.</p>;
  return (
    <div class="box">
      <b class="box-title">{plural(drafts.length, "draft")}, not in the review yet</b>
      {drafts.map(({ target, text }) => (
        <button class="entry" onClick={() => open(target)}>
          <span class="accent clipped">{draftTitle(page, target)}</span>
          <span class="grow clipped muted">{gist(text)}</span>
        </button>
      ))}
    </div>
  );
}

export function DraftsDialog({ page }: { page: ReviewPage }) {
  return (
    <Dialog title="Drafts" onClose={close}>
      <div class="dialog-body">
        <DraftList page={page} />
      </div>
    </Dialog>
  );
}

/** What a sync would send, and what it would disclose of a branch that is not pushed. */
function SyncPreview({ review }: { review: string }) {
  const [text, setText] = useState("Asking the remote…");
  useEffect(() => void syncInWords(review, true).catch(describeFailure).then(setText), [review]);
  return (
    <span class="muted small meaning">
      <Message text={text} />
    </span>
  );
}

const CHOICES = {
  comment: ["Comment", "Give no verdict."],
  approve: [orderLabel("approve"), "It stands for as long as the committed change is the same."],
  "request-changes": [orderLabel("request-changes"), "It keeps the check from passing."],
} as const;
type Choice = keyof typeof CHOICES;

/** Gives the verdict, which wakes an agent that waits, and then syncs or posts if asked. */
export function Finish({ page }: { page: ReviewPage }) {
  const { drafts, standing, shown, scope } = page;
  const begun = drafts.typed.flatMap(({ target }) =>
    target.type === "verdict" ? target.verdict : [],
  );
  const [choice, setChoice] = useState<Choice>(begun[0] ?? "comment");
  const [also, setAlso] = useState({ sync: false, post: false });
  const [isBusy, setBusy] = useState(false);
  const [failure, setFailure] = useState("");
  const [canPost, setCanPost] = useState(false);
  useEffect(() => void call("canPost", {}, () => {}).then(setCanPost, () => {}), []);
  // The server refuses a verdict on other code than was shown. This only says so beforehand.
  const isEarlier =
    scope.until !== undefined && shown.wholeFingerprint !== shown.review?.fingerprint;
  const isUnseen = shown.missing !== null || shown.outdated || isEarlier;
  const targetOf = (it: Choice): Target =>
    it === "comment"
      ? { type: "note", place: null, seen: { fingerprint: shown.fingerprint, blob: null } }
      : { type: "verdict", verdict: it };
  const target = targetOf(choice);
  const draft = drafts.get(target) ?? { ...EMPTY_DRAFT, target };
  const writes = choice !== "comment" || draft.text.trim() !== "";

  const choose = (next: Choice) => {
    if (!drafts.get(targetOf(next))?.text) {
      drafts.remove(target);
      if (draft.text) drafts.set({ ...draft, target: targetOf(next) });
    }
    setChoice(next);
  };
  const finish = async () => {
    if (isBusy || !(writes || also.sync || also.post)) return;
    setBusy(true);
    const said: string[] = [];
    try {
      if (writes) {
        await sendDraft(page, draft);
        drafts.remove(target);
        said.push(choice === "comment" ? "Your comment is added." : "Your verdict is recorded.");
      }
      if (also.sync) said.push(await syncInWords(scope.review, false));
      if (also.post) said.push(await postInWords(page));
      tell(said.join(" "));
      close();
    } catch (error) {
      setFailure([...said, describeFailure(error)].join(" "));
    }
    setBusy(false);
    await page.refresh();
  };
  const option = (name: keyof typeof also, label: string) => (
    <label>
      <input
        type="checkbox"
        checked={also[name]}
        onChange={() => setAlso({ ...also, [name]: !also[name] })}
      />{" "}
      {label}
    </label>
  );
  const unviewed = shown.files.filter(({ path }) => !shown.viewed.has(path)).length;
  return (
    <Dialog title="Finish your review" onClose={() => (drafts.closeUntouched(), close())}>
      <div class="dialog-body">
        <Outdated page={page} />
        <Behind page={page} />
        {isEarlier && (
          <Banner tone="caution">
            <span>
              This diff ends at version {scope.until}, and a verdict is about the code as it is now.
            </span>
          </Banner>
        )}
        <Editor page={page} draft={draft} label="Your message" lines={null} onSend={finish} />
        <div class="stacked" role="radiogroup" aria-label="Verdict">
          {Object.entries(CHOICES).map(([name, [label, meaning]]) => (
            <label>
              <input
                type="radio"
                name="verdict"
                checked={choice === name}
                disabled={isUnseen && name !== "comment" && name !== choice}
                onChange={() => choose(name as Choice)}
              />{" "}
              <b>{label}</b>
              <span class="muted small meaning">{meaning}</span>
            </label>
          ))}
        </div>
        <DraftList page={page} but={target} />
        <p class="muted">
          {unviewed > 0 && `${plural(unviewed, "file is", "files are")} not marked as viewed. `}
          {standing &&
            standing.unsent > 0 &&
            app.clone?.hasRemote &&
            `Not synced yet: ${eventsLabel(standing.toSend)}.`}
        </p>
        <div class="stacked">
          {app.clone?.hasRemote && option("sync", "Sync this review with its remote")}
          {also.sync && <SyncPreview review={scope.review} />}
          {canPost && option("post", "Post it to the pull request")}
        </div>
        {failure && (
          <Banner tone="bad">
            <Message text={failure} />
          </Banner>
        )}
        <div class="actions">
          <span class="grow" />
          <button
            class="primary"
            disabled={isBusy || !(writes || also.sync || also.post)}
            onClick={finish}
          >
            {isBusy ? "Submitting…" : "Submit review"}
          </button>
        </div>
      </div>
    </Dialog>
  );
}
