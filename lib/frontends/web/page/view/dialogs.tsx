import { useEffect, useState } from "preact/hooks";
import { EMPTY_DRAFT, type Target, targetKey, targetTitle } from "../../../../core/review/draft.ts";
import { orderLabel } from "../../../../core/text/labels.ts";
import { plural } from "../../../../core/text/wording.ts";
import { visibleLine } from "../../../../formats/text/visible.ts";
import { app } from "../state/app.ts";
import { compose } from "../state/compose.ts";
import { call } from "../state/connection.ts";
import { KEYS } from "../state/keys.ts";
import { describeFailure, type Question, tell } from "../state/notices.ts";
import type { ReviewPage } from "../state/review-page.ts";
import { sendDraft } from "../state/writes.ts";
import { Banner, Dialog, firstLine } from "./bits.tsx";
import { Editor } from "./composer.tsx";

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
        <p>{question.text}</p>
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
          <span class="accent">{visibleLine(targetTitle(target))}</span>
          <span class="grow clipped muted">{firstLine(text)}</span>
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
  const [lines, setLines] = useState(["Asking the remote…"]);
  useEffect(() => {
    call("sync", { review, dryRun: true }).then(setLines, (it) => setLines([describeFailure(it)]));
  }, [review]);
  return <span class="muted small meaning">{visibleLine(lines.join(". "))}</span>;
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
      if (also.sync)
        said.push(`${(await call("sync", { review: scope.review, dryRun: false })).join(". ")}.`);
      if (also.post) {
        const { error, pullRequest } = await call("post", { review: scope.review });
        if (error) throw error;
        said.push(`Posted to ${pullRequest.url}`);
      }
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
        <Editor page={page} draft={draft} label="Your message" lines={null} onSend={finish} />
        <div class="stacked" role="radiogroup" aria-label="Verdict">
          {Object.entries(CHOICES).map(([name, [label, meaning]]) => (
            <label>
              <input
                type="radio"
                name="verdict"
                checked={choice === name}
                onChange={() => choose(name as Choice)}
              />{" "}
              <b>{label}</b>
              <span class="muted small meaning">{meaning}</span>
            </label>
          ))}
        </div>
        <DraftList page={page} but={target} />
        <p class="muted">
          {unviewed > 0 && `${plural(unviewed, "file")} not marked as viewed. `}
          {standing &&
            (standing.unsent > 0
              ? `${plural(standing.unsent, "unsent event")} in this clone, which no remote has yet.`
              : "Nothing is unsent.")}
        </p>
        {app.clone?.hasRemote && (
          <div class="stacked">
            {option("sync", "Sync this review with its remote")}
            {also.sync && <SyncPreview review={scope.review} />}
            {option("post", "Post it to the pull request")}
          </div>
        )}
        {failure && <Banner tone="bad">{visibleLine(failure)}</Banner>}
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
