import { useMemo } from "preact/hooks";
import { placeOf } from "../../../../core/anchor/anchor.ts";
import { editedLabel } from "../../../../core/review/editors.ts";
import type { Decision } from "../../../../core/review/event.ts";
import type { NoteEvent, Reply } from "../../../../core/review/review.ts";
import { speakerKey } from "../../../../core/review/speaker.ts";
import { DECISION_FOR, STATUS_AFTER } from "../../../../core/review/status.ts";
import {
  splitSuggestion,
  SUGGESTION_ONLY,
  suggestionFit,
  suggestionsOf,
  takesSuggestion,
} from "../../../../core/review/suggestion.ts";
import {
  type AnchorView,
  currentText,
  interleave,
  type NoteView,
} from "../../../../core/review/view.ts";
import {
  doneLabel,
  LABELS,
  orderLabel,
  placeInFileLabel,
  STATUS_LABELS,
} from "../../../../core/text/labels.ts";
import { placeName } from "../../../../core/text/wording.ts";
import { speakerName } from "../../../../formats/report/describe.ts";
import { visibleLine } from "../../../../formats/text/visible.ts";
import { isFolded } from "../../../model/sections.ts";
import { hrefOf } from "../state/address.ts";
import { app } from "../state/app.ts";
import { compose, edit, startPlacing } from "../state/compose.ts";
import type { ReviewPage } from "../state/review-page.ts";
import { apply, confirm, copy, decide, moveNote, withdraw } from "../state/writes.ts";
import { Banner, Icon, IconButton, Pill, Speaker, Time } from "./bits.tsx";
import { Composer } from "./composer.tsx";
import { gist, Markdown, Quote, Suggestion } from "./markdown.tsx";

interface Props {
  page: ReviewPage;
  note: NoteView;
}

const SEVERITY_TONES = {
  note: "plain",
  low: "plain",
  medium: "caution",
  high: "bad",
  critical: "bad",
} as const;

/** Whatever sets a note apart from an open comment that is where it was written. */
export function Tags({
  page,
  note: { id, severity, kind, status, proposed, anchor, commit, lostCommit },
}: Props) {
  return (
    <>
      {status !== "open" && <Pill tone="done">{STATUS_LABELS[status]}</Pill>}
      {severity !== "note" && <Pill tone={SEVERITY_TONES[severity]}>{severity}</Pill>}
      {kind !== "comment" && <Pill>{kind}</Pill>}
      {anchor && !anchor.current && <Pill tone="caution">unplaced ({anchor.state})</Pill>}
      {commit && !page.shown.commit && (
        <a
          class="pill"
          title={visibleLine(commit.subject)}
          href={hrefOf({
            scope: { review: page.scope.review, commit: commit.number },
            spot: { thread: id },
          })}
        >
          commit {commit.number}
        </a>
      )}
      {lostCommit && (
        <Pill tone="caution">commit {lostCommit.inBase ? "in the base" : lostCommit.reason}</Pill>
      )}
      {anchor?.edited && <Pill tone="caution">code edited since</Pill>}
      {(proposed || page.standing?.awaiting.includes(id)) && (
        <Pill tone="accent">{proposed ? "proposal" : "your turn"}</Pill>
      )}
    </>
  );
}

/** @param alone whether its code is not in the rows above it */
export function Thread({ page, note, alone }: Props & { alone: boolean }) {
  const boxes = page.drafts.all.flatMap(({ target }) =>
    "note" in target && target.note === note.id ? target : [],
  );
  const folded = isFolded(page.display, note) && boxes.length === 0;
  const answers = boxes.filter(({ type }) => type !== "edit");
  const summary = useMemo(() => gist(note.body), [note.body]);
  const quoted = note.anchor ?? note.message;
  const events = note.events.filter(({ type }) => type in STATUS_AFTER);
  const link = location.origin + hrefOf({ scope: page.scope, spot: { thread: note.id } });
  return (
    <article class="thread" aria-label={`Thread: ${summary.slice(0, 60)}`}>
      <div class="thread-title">
        <IconButton
          icon={folded ? "chevron-right" : "chevron-down"}
          label={folded ? "Show thread" : "Hide thread"}
          expanded={!folded}
          onClick={() => page.fold(note.id, !folded)}
        />
        <span class="muted">
          {note.anchor && !note.anchor.current
            ? visibleLine(note.anchor.origin.path)
            : placeInFileLabel(note)}
        </span>
        <Tags page={page} note={note} />
        <span class="grow clipped muted">{folded && summary}</span>
        {!folded && note.anchor?.current && !page.shown.commit && (
          <IconButton
            icon="pin"
            label="Move to other lines"
            onClick={() => startPlacing(page, { note: note.id })}
          />
        )}
        {!folded && (
          <IconButton icon="link" label="Copy link" onClick={() => copy(link, "the link")} />
        )}
      </div>
      {!folded && (
        <>
          {quoted && (
            <Origin anchor={quoted} alone={alone} isMessage={note.message !== undefined} />
          )}
          {note.anchor && !note.anchor.current && <Placing page={page} note={note} />}
          {[note, ...interleave(note.replies, events)].map((it) =>
            "type" in it ? (
              <Event key={it.id} event={it} />
            ) : (
              <Comment key={it.id} page={page} note={note} comment={it} />
            ),
          )}
          {note.proposed && (
            <Banner tone="done">
              <span class="grow">
                An agent proposes to {LABELS[DECISION_FOR[note.proposed]].order}.
              </span>
              <button onClick={() => decide(page, note, DECISION_FOR[note.status])}>
                Turn down
              </button>
              <button class="primary" onClick={() => confirm(page, note)}>
                Confirm
              </button>
            </Banner>
          )}
          <div class="thread-foot">
            {answers.map((target) => (
              <Composer
                key={"decision" in target ? target.decision : "reply"}
                page={page}
                target={target}
                lines={replaceable(note)}
              />
            ))}
            {answers.length === 0 && <Answers page={page} note={note} />}
          </div>
        </>
      )}
    </article>
  );
}

function replaceable({ anchor }: NoteView): string[] | null {
  return (anchor && takesSuggestion(anchor.current) && currentText(anchor)?.split("\n")) || null;
}

/** The code that the note was written on, unless it is right above as it was. */
function Origin({
  anchor: { origin, edited, current },
  alone,
  isMessage,
}: {
  anchor: AnchorView;
  alone: boolean;
  isMessage: boolean;
}) {
  if (origin.text === null || !(edited || alone || !current)) return null;
  return (
    <figure class="quote">
      <figcaption>
        Written on {isMessage ? "the commit's message" : visibleLine(placeName(origin))}
      </figcaption>
      <Quote lines={origin.text.split("\n")} kind="context" start={origin.start} />
    </figure>
  );
}

function Placing({ page, note }: Props) {
  const { candidates = [] } = note.anchor ?? {};
  const seen = { fingerprint: page.shown.fingerprint, blob: null };
  return (
    <Banner tone="caution">
      <span class="grow">
        {candidates.length > 1 ? "Its code is in several places now." : "Its code was not found."}
      </span>
      {candidates.map((place) => (
        <span class="candidate">
          <a href={hrefOf({ scope: page.scope, spot: place })}>{visibleLine(placeName(place))}</a>
          <button
            aria-label={`Place on ${visibleLine(placeName(place))}`}
            onClick={() => moveNote(page, note.id, placeOf(place), seen)}
          >
            Place here
          </button>
        </span>
      ))}
      <button onClick={() => startPlacing(page, { note: note.id })}>Place on lines…</button>
    </Banner>
  );
}

function Comment({ page, note, comment }: Props & { comment: Reply }) {
  const editing = { type: "edit", note: note.id, comment: comment.id } as const;
  const edited = editedLabel(note, comment, speakerName);
  const isWithdrawn = comment === note && note.withdrawn;
  const reader = app.clone?.reader;
  const isOwn = reader && speakerKey(reader) === speakerKey(comment);
  return (
    <div class="comment">
      <div class="byline">
        <Speaker of={comment} />
        <Time at={comment.createdAt} />
        {edited && (
          <span class={comment.editedBy ? "caution" : "muted"}>· {visibleLine(edited)}</span>
        )}
        <span class="grow" />
        {!isWithdrawn && (
          <IconButton icon="pencil" label="Edit" onClick={() => edit(page, note, comment)} />
        )}
        {!isWithdrawn && isOwn && (
          <IconButton icon="trash" label="Withdraw" onClick={() => withdraw(page, comment.id)} />
        )}
      </div>
      {page.drafts.get(editing) ? (
        <Composer page={page} target={editing} lines={replaceable(note)} />
      ) : (
        <Words page={page} note={note} comment={comment} />
      )}
    </div>
  );
}

function Words({ page, note, comment }: Props & { comment: Reply }) {
  const isApart = comment === note && note.suggestion !== null;
  const { body, suggestion } = isApart
    ? note
    : splitSuggestion(comment.body, { onlyOne: true, place: note.anchor?.origin });
  const fit = suggestionFit(note.anchor, comment);
  const before = fit.fits ? fit.lines : (comment.suggestedFor ?? note.anchor?.origin.text);
  return (
    <>
      {(suggestion === null || body !== SUGGESTION_ONLY) && <Markdown text={body} />}
      {suggestion !== null && <Suggestion before={before?.split("\n") ?? null} text={suggestion} />}
      {suggestion !== null && suggestionsOf(comment).length > 0 && note.status === "open" && (
        <div class="actions">
          <span class="grow muted">
            {!fit.fits && `It cannot be applied: ${visibleLine(fit.reason)}.`}
          </span>
          <button disabled={!fit.fits} onClick={() => apply(page, comment.id)}>
            Apply suggestion
          </button>
        </div>
      )}
    </>
  );
}

function Event({ event }: { event: NoteEvent }) {
  return (
    <div class="comment">
      <div class="byline">
        <Speaker of={event} />
        <span class="muted">{doneLabel(event, "this")}</span>
        <Time at={event.at} />
      </div>
      {event.body && <Markdown text={event.body} />}
    </div>
  );
}

function Answers({ page, note }: Props) {
  const withReason = (decision: Decision) => (
    <button
      class="quiet"
      onClick={() => compose(page, { type: "decide", note: note.id, decision })}
    >
      {orderLabel(decision)}
    </button>
  );
  const isOpen = note.status === "open";
  return (
    <div class="actions">
      <button class="reply grow" onClick={() => compose(page, { type: "reply", note: note.id })}>
        Reply…
      </button>
      <span class="together last">
        {isOpen && withReason("dismiss")}
        {isOpen && withReason("accept-risk")}
        <button onClick={() => decide(page, note, isOpen ? "resolve" : "reopen")}>
          {isOpen && <Icon name="check" />}
          {orderLabel(isOpen ? "resolve" : "reopen")}
        </button>
      </span>
    </div>
  );
}
