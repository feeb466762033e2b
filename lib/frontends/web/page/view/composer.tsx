import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import {
  type Draft,
  isNote,
  needsText,
  type Target,
  targetKey,
  targetTitle,
} from "../../../../core/review/draft.ts";
import { type Kind, KINDS, SEVERITIES, type Severity } from "../../../../core/review/event.ts";
import { splitSuggestion } from "../../../../core/review/suggestion.ts";
import { orderLabel } from "../../../../core/text/labels.ts";
import { shorten } from "../../../../core/text/shorten.ts";
import { visibleLine } from "../../../../formats/text/visible.ts";
import { caretIn, suggestionBlock } from "../state/compose.ts";
import { describeFailure } from "../state/notices.ts";
import type { ReviewPage } from "../state/review-page.ts";
import { discard, send } from "../state/writes.ts";
import { Banner, IconButton, Message } from "./bits.tsx";
import { gist, Markdown, Suggestion } from "./markdown.tsx";

interface EditorProps {
  page: ReviewPage;
  draft: Draft;
  label: string;
  /** What a suggestion would replace. Null where none can be made. */
  lines: readonly string[] | null;
  onSend: () => unknown;
  onEscape?: () => void;
}

/** A text box with its preview. The text is the draft's, so it outlasts the box. */
export function Editor({ page: { drafts }, draft, label, lines, onSend, onEscape }: EditorProps) {
  const [isPreview, setPreview] = useState(false);
  const box = useRef<HTMLTextAreaElement>(null);
  const key = targetKey(draft.target);
  useLayoutEffect(() => {
    if (drafts.focused !== key || !box.current || document.activeElement === box.current) return;
    box.current.focus({ preventScroll: true });
    const end = caretIn(draft.text);
    box.current.setSelectionRange(end, end);
  });
  const onBlur = ({ currentTarget }: { currentTarget: HTMLElement }) =>
    queueMicrotask(() => {
      // A box keeps its claim to the keyboard when it is scrolled out of the page, or the window is left.
      const isLeft = currentTarget.isConnected && document.activeElement !== currentTarget;
      if (isLeft && drafts.focused === key) drafts.focused = null;
    });
  const onKeyDown = (event: KeyboardEvent) => {
    const isSend = (event.ctrlKey || event.metaKey || event.altKey) && event.key === "Enter";
    const act =
      isSend || (event.ctrlKey && event.key === "s") ? onSend : event.key === "Escape" && onEscape;
    if (!act || event.isComposing) return;
    event.preventDefault();
    act();
  };
  const suggest = () => {
    // Taking the keyboard anew puts the caret in the block.
    box.current?.blur();
    queueMicrotask(() => (drafts.focused = key));
    setPreview(false);
    const text = [draft.text.trimEnd(), suggestionBlock(lines ?? [])].filter(Boolean).join("\n\n");
    drafts.set({ ...draft, text, kind: draft.kind === "comment" ? "suggestion" : draft.kind });
  };
  const words =
    isPreview && lines ? splitSuggestion(draft.text) : { body: draft.text, suggestion: null };
  return (
    <div class="editor" onKeyDown={onKeyDown}>
      <div class="editor-bar">
        <button
          aria-pressed={!isPreview}
          onClick={() => ((drafts.focused = key), setPreview(false))}
        >
          Write
        </button>
        <button aria-pressed={isPreview} onClick={() => setPreview(true)}>
          Preview
        </button>
        <span class="grow" />
        {lines && <IconButton icon="diff" label="Suggest a change" onClick={suggest} />}
      </div>
      {isPreview ? (
        <div class="preview">
          <Markdown text={draft.text.trim() ? words.body : "Nothing to preview"} />
          {words.suggestion !== null && <Suggestion before={lines} text={words.suggestion} />}
        </div>
      ) : (
        <textarea
          ref={box}
          aria-label={label}
          placeholder={needsText(draft.target) ? "Leave a comment" : "Say why"}
          rows={4}
          value={draft.text}
          readOnly={drafts.sending.has(key)}
          onInput={(event) => drafts.set({ ...draft, text: event.currentTarget.value })}
          onFocus={() => (drafts.focused = key)}
          onBlur={onBlur}
        />
      )}
    </div>
  );
}

function Choice<Value extends string>(props: {
  label: string;
  of: readonly Value[];
  value: Value;
  onChange: (value: Value) => void;
}) {
  return (
    <label class="muted">
      {props.label}{" "}
      <select
        aria-label={props.label}
        value={props.value}
        onChange={(event) => props.onChange(event.currentTarget.value as Value)}
      >
        {props.of.map((it) => (
          <option key={it}>{it}</option>
        ))}
      </select>
    </label>
  );
}

/** What a draft is for. A thread goes by its first words, as the page shows no ids. */
export function draftTitle(page: ReviewPage, target: Target): string {
  if (target.type === "verdict") return targetTitle(target);
  if (target.type === "note") {
    const place = target.place && { ...target.place, path: page.nameOf(target.place.path) };
    return visibleLine(targetTitle({ ...target, place }));
  }
  const note = page.shown.notes.find(({ id }) => id === target.note);
  const thread = note ? `“${shorten(gist(note.body), 40)}”` : "a thread that is not shown";
  if (target.type === "decide") return orderLabel(target.decision, thread);
  return `${target.type === "reply" ? "Reply to" : "Edit in"} ${thread}`;
}

const SEND_LABELS = { note: "Comment", reply: "Reply", edit: "Save", verdict: "Send" };

export function Composer(props: {
  page: ReviewPage;
  target: Target;
  lines: readonly string[] | null;
  children?: ComponentChildren;
}) {
  const { page, target, lines } = props;
  const { drafts } = page;
  const [draft, key] = [drafts.get(target), targetKey(target)];
  if (!draft) return null;
  const failure = drafts.failures.get(key);
  const canSend = !drafts.sending.has(key) && (draft.text.trim() !== "" || !needsText(target));
  const onSend = () => canSend && send(page, target);
  const leave = () => {
    drafts.focused = null;
    page.wantsFocus = true;
    drafts.closeUntouched();
    document.querySelector<HTMLElement>(".scroller")?.focus();
  };
  const title = draftTitle(page, target);
  const resolves =
    target.type === "reply" &&
    page.shown.notes.some(({ id, status }) => id === target.note && status === "open");
  return (
    <div class="composer" role="group" aria-label={title}>
      {target.type === "note" && <b class="composer-title">{title}</b>}
      {props.children}
      <Editor
        page={page}
        draft={draft}
        label={title}
        lines={lines}
        onSend={onSend}
        onEscape={leave}
      />
      {failure && (
        <Banner tone="bad">
          <Message text={`${describeFailure(failure)} Your text is kept.`} />
        </Banner>
      )}
      <div class="actions">
        {isNote(target) && (
          <>
            <Choice
              label="Severity"
              of={SEVERITIES}
              value={draft.severity}
              onChange={(severity: Severity) => drafts.set({ ...draft, severity })}
            />
            <Choice
              label="Kind"
              of={KINDS}
              value={draft.kind}
              onChange={(kind: Kind) => drafts.set({ ...draft, kind })}
            />
          </>
        )}
        <span class="together last">
          <button onClick={() => discard(page, target)}>Cancel</button>
          {resolves && (
            <button
              disabled={!canSend}
              onClick={() =>
                send(page, target, { type: "decide", note: target.note, decision: "resolve" })
              }
            >
              Reply and resolve
            </button>
          )}
          <button class="primary" disabled={!canSend} title="Ctrl-Enter" onClick={onSend}>
            {target.type === "decide" ? orderLabel(target.decision) : SEND_LABELS[target.type]}
          </button>
        </span>
      </div>
    </div>
  );
}
