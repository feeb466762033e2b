// Small pieces that several views share.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Reply } from "../../../../core/review/review.ts";
import { PROOF_LABELS } from "../../../../core/text/labels.ts";
import { visibleLine } from "../../../../formats/text/visible.ts";
import { relativeTime } from "../../../terminal/time.ts";
import { sentence } from "../state/notices.ts";

export type Tone = "plain" | "good" | "bad" | "caution" | "accent" | "done";

export const classes = (...names: (string | false | null | undefined)[]) =>
  names.filter(Boolean).join(" ");

/** The names are those in style/icons.css. */
export const Icon = ({ name, tone }: { name: string; tone?: Tone }) => (
  <span class={classes("icon", name, tone)} aria-hidden="true" />
);

export function IconButton(props: {
  icon: string;
  label: string;
  onClick: () => unknown;
  expanded?: boolean;
}) {
  const { icon, label, onClick, expanded } = props;
  return (
    <button
      class="quiet square"
      title={label}
      aria-label={label}
      aria-expanded={expanded}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}

export const Pill = ({
  tone = "plain",
  children,
}: {
  tone?: Tone;
  children: ComponentChildren;
}) => <span class={`pill ${tone}`}>{children}</span>;

export const Time = ({ at }: { at: string }) => (
  <time class="muted" dateTime={at} title={new Date(at).toLocaleString()}>
    {relativeTime(at, Date.now())}
  </time>
);

/** A program's words are marked as such, though it may write under a person's name. */
export function Speaker({ of }: { of: Pick<Reply, "author" | "provenance" | "proof"> }) {
  const { author, provenance, proof } = of;
  const name = visibleLine(author.name || author.email);
  const hue = Array.from(author.email || name).reduce(
    (sum, it) => (sum * 31 + it.charCodeAt(0)) % 360,
    0,
  );
  const { kind, producer } = provenance;
  return (
    <span class="speaker" title={visibleLine(author.email)}>
      <span
        class="avatar"
        style={{ "--hue": `${hue}` }}
        data-letter={Array.from(name)[0]}
        aria-hidden="true"
      />
      <b>{name}</b>
      {kind !== "human" && (
        <Pill tone="done">{visibleLine(producer ? `${kind}: ${producer}` : kind)}</Pill>
      )}
      {proof && (
        <Pill tone={proof === "verified" ? "good" : "caution"}>
          {visibleLine(author.email)}, {PROOF_LABELS[proof]}
        </Pill>
      )}
    </span>
  );
}

export const Person = ({ author }: Pick<Reply, "author">) => (
  <Speaker of={{ author, provenance: { kind: "human", producer: null } }} />
);

export function Banner({ tone, children }: { tone: Tone; children: ComponentChildren }) {
  return (
    <div class={`banner ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      <Icon name={tone === "accent" || tone === "done" ? "info" : "alert"} tone={tone} />
      {children}
    </div>
  );
}

export function Empty(props: { icon: string; title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <Icon name={props.icon} />
      <h2>{props.title}</h2>
      {props.children}
    </div>
  );
}

export function Dialog(props: {
  title: string;
  wide?: boolean;
  onClose: () => void;
  children: ComponentChildren;
}) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const [opener, element] = [document.activeElement as HTMLElement | null, dialog.current];
    element?.showModal();
    element?.querySelector<HTMLElement>("textarea, input[type=text], .primary")?.focus();
    return () => {
      element?.close();
      opener?.focus({ preventScroll: true });
    };
  }, []);
  return (
    <dialog
      ref={dialog}
      class={classes(props.wide && "wide")}
      aria-label={props.title}
      onCancel={props.onClose}
    >
      <div class="dialog-title">
        <h2>{props.title}</h2>
        <IconButton icon="x" label="Close" onClick={props.onClose} />
      </div>
      {props.children}
    </dialog>
  );
}

const BATCH = 100;

/** A list that is drawn a batch at a time, as it may have thousands of rows. */
export function LongList<Entry>(props: {
  of: readonly Entry[];
  row: (entry: Entry, at: number) => ComponentChildren;
}) {
  const [count, setCount] = useState(BATCH);
  const left = props.of.length - count;
  return (
    <ul class="list">
      {props.of.slice(0, count).map(props.row)}
      {left > 0 && (
        <li>
          <button onClick={() => setCount(count + BATCH)}>Show more ({left} left)</button>
        </li>
      )}
    </ul>
  );
}

/** A message for the reader, in which commands and flags stand between backticks. */
export function Message({ text }: { text: string }) {
  const parts = visibleLine(sentence(text)).split(/`([^`]+)`/);
  return <span class="message">{parts.map((it, at) => (at % 2 ? <code>{it}</code> : it))}</span>;
}
