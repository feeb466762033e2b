import { groupBy } from "../../../../core/collections.ts";
import { INBOX_LABELS } from "../../../../core/text/labels.ts";
import { plural } from "../../../../core/text/wording.ts";
import { visibleLine } from "../../../../formats/text/visible.ts";
import { reviewPath } from "../../protocol.ts";
import { WHOLE_INBOX } from "../state/address.ts";
import { app } from "../state/app.ts";
import type { Output } from "../state/connection.ts";
import { remote, sync } from "../state/remote.ts";
import { Empty, Icon, LongList, Message, Pill, Time } from "./bits.tsx";

type Listed = Output<"inbox">["reviews"][number];

const [OTHER, CLOSED] = ["Other open reviews", "Closed"];

export function Inbox({ inbox: { reviews, hint, here, onlyCurrent } }: { inbox: Output<"inbox"> }) {
  const groups = groupBy(reviews, ({ turn, state }) =>
    turn ? INBOX_LABELS[turn.group] : state === "open" ? OTHER : CLOSED,
  );
  return (
    <main class="column">
      <div class="actions">
        <h1 class="grow">Inbox</h1>
        {here !== null && <a href={reviewPath(here)}>Review what is checked out</a>}
        {app.clone?.hasRemote && (
          <button disabled={remote.isBusy} onClick={() => sync()}>
            <Icon name="sync" /> Sync all reviews
          </button>
        )}
      </div>
      {reviews.length === 0 && (
        <div class="box">
          <Empty icon="inbox" title={onlyCurrent && !hint ? "No open reviews" : "No reviews yet"}>
            <p>
              <Message
                text={
                  hint
                    ? `${hint}.`
                    : "Switch to a branch with work on it, and its first comment starts one."
                }
              />
            </p>
          </Empty>
        </div>
      )}
      {[...Object.values(INBOX_LABELS), OTHER, CLOSED].map(
        (title) =>
          groups.has(title) && (
            <div class="box" key={title}>
              <h2 class="box-title">
                {title} <span class="count">{groups.get(title)?.length}</span>
              </h2>
              <LongList of={groups.get(title) ?? []} row={row} />
            </div>
          ),
      )}
      {onlyCurrent && !hint && <a href={WHOLE_INBOX}>Show finished reviews</a>}
      {!onlyCurrent && reviews.length > 0 && !groups.has(CLOSED) && (
        <p class="muted">No review is closed.</p>
      )}
    </main>
  );
}

function row({ id, title, subject, state, landed, notes, updatedAt, author, turn }: Listed) {
  return (
    <li key={id}>
      <Icon
        name={landed ? "git-merge" : "git-pull-request"}
        tone={landed ? "done" : state === "open" ? "good" : "plain"}
      />
      <div class="grow">
        <div class="byline">
          <a class="strong" href={reviewPath(id)}>
            {visibleLine(title ?? subject.replace(/^branch /, ""))}
          </a>
          {(landed || state === "closed") && <Pill tone="done">{landed ? "landed" : state}</Pill>}
        </div>
        <div class="muted small">
          {[title !== null && subject, author && visibleLine(author.name), "updated"]
            .filter(Boolean)
            .join(" · ")}{" "}
          <Time at={updatedAt} />
        </div>
        {turn && turn.reasons.length > 0 && (
          <ul class={turn.group === "you" ? "reasons" : "reasons muted"}>
            {turn.reasons.map(({ message }) => (
              <li>
                <Message text={message} />
              </li>
            ))}
          </ul>
        )}
      </div>
      {notes.open > 0 && (
        <span class="muted together" title={plural(notes.open, "open thread")}>
          <Icon name="comment" /> {notes.open}
        </span>
      )}
    </li>
  );
}
