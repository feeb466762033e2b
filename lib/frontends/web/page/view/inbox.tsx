import { groupBy } from "../../../../core/collections.ts";
import { INBOX_LABELS } from "../../../../core/text/labels.ts";
import { plural } from "../../../../core/text/wording.ts";
import { visibleLine } from "../../../../formats/text/visible.ts";
import { reviewPath } from "../../protocol.ts";
import { app } from "../state/app.ts";
import { call, type Output } from "../state/connection.ts";
import { ask, tell, tellFailure } from "../state/notices.ts";
import { Empty, Icon, LongList, Pill, Time } from "./bits.tsx";

type Listed = Output<"inbox">["reviews"][number];

const [OTHER, CLOSED] = ["Other open reviews", "Closed"];

/** It first says what would leave the clone. */
async function sync(): Promise<void> {
  const text = visibleLine((await call("sync", { dryRun: true })).join(". "));
  if (await ask({ title: "Sync all reviews?", text, yes: "Sync" }))
    tell((await call("sync", { dryRun: false })).join(". "));
}

export function Inbox({ inbox: { reviews, hint, here } }: { inbox: Output<"inbox"> }) {
  const groups = groupBy(reviews, ({ turn, state }) =>
    turn ? INBOX_LABELS[turn.group] : state === "open" ? OTHER : CLOSED,
  );
  return (
    <main class="column">
      <div class="actions">
        <h1 class="grow">Inbox</h1>
        {here !== null && <a href={reviewPath(here)}>Review what is checked out</a>}
        {app.clone?.hasRemote && (
          <button onClick={() => sync().catch(tellFailure)}>
            <Icon name="sync" /> Sync all reviews
          </button>
        )}
      </div>
      {reviews.length === 0 && (
        <div class="box">
          <Empty icon="inbox" title="No reviews yet">
            <p>
              {visibleLine(
                hint ?? "Switch to a branch with work on it, and its first comment starts one.",
              )}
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
          {turn?.reasons.map(({ message }) => (
            <span class={turn.group === "you" ? "accent small" : "muted small"}>
              {visibleLine(message)}
            </span>
          ))}
        </div>
        <div class="muted small">
          {subject} {author && `by ${visibleLine(author.name)}`} · updated <Time at={updatedAt} />
        </div>
      </div>
      {notes.open > 0 && (
        <span class="muted together" title={plural(notes.open, "open thread")}>
          <Icon name="comment" /> {notes.open}
        </span>
      )}
    </li>
  );
}
