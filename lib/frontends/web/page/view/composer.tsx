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
import { visibleLine } from "../../../../formats/text/visible.ts";
import { suggestionBlock } from "../state/compose.ts";
import type { ReviewPage } from "../state/review-page.ts";
import { discard, send } from "../state/writes.ts";
import { Banner, IconButton } from "./bits.tsx";
import { Markdown, Suggestion } from "./markdown.tsx";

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
    const end =
      drafts.isUntouched(draft.target) && draft.text.endsWith("\n```")
        ? draft.text.length - 4
        : draft.text.length;
    box.current.setSelectionRange(end, end);
  });
  const onBlur = ({ currentTarget }: { currentTarget: HTMLElement }) =>
    queueMicrotask(() => {
      // A box that was scrolled out of the page keeps its claim to the keyboard.
      if (currentTarget.isConnected && drafts.focused === key) drafts.focused = null;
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
    drafts.focused = key;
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
  const title = visibleLine(targetTitle(target));
  return (
    <div class="composer" role="group" aria-label={title}>
      {target.type !== "reply" && target.type !== "edit" && <b class="composer-title">{title}</b>}
      {props.children}
      <Editor
        page={page}
        draft={draft}
        label={title}
        lines={lines}
        onSend={onSend}
        onEscape={leave}
      />
      {failure && <Banner tone="bad">{visibleLine(failure)} Your text is kept.</Banner>}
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
          <button class="primary" disabled={!canSend} title="Ctrl-Enter" onClick={onSend}>
            {target.type === "decide" ? orderLabel(target.decision) : SEND_LABELS[target.type]}
          </button>
        </span>
      </div>
    </div>
  );
}
