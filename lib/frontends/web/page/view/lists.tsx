// The tabs beside the diff: every thread, and the history.
import { useEffect, useState } from "preact/hooks";
import type { LoggedEvent } from "../../../../actions/log.ts";
import { isPending } from "../../../../core/review/status.ts";
import { lastPlace, type NoteView } from "../../../../core/review/view.ts";
import { personName } from "../../../../core/team/people.ts";
import { doneLabel, eventsLabel, LABELS, placeInFileLabel } from "../../../../core/text/labels.ts";
import { shorten } from "../../../../core/text/shorten.ts";
import { placeName, plural, shortId } from "../../../../core/text/wording.ts";
import { writerName } from "../../../../formats/report/describe.ts";
import { visibleLine } from "../../../../formats/text/visible.ts";
import { hrefOf } from "../state/address.ts";
import { call, type Output } from "../state/connection.ts";
import { describeFailure } from "../state/notices.ts";
import type { ReviewPage } from "../state/review-page.ts";
import { copyThreads } from "../state/writes.ts";
import { Banner, Empty, Icon, LongList, Message, Speaker, Time } from "./bits.tsx";
import { gist } from "./markdown.tsx";
import { Tags } from "./thread.tsx";

const threadHref = ({ scope: { review } }: ReviewPage, thread: string) =>
  hrefOf({ scope: { review }, spot: { thread } });

export function Threads({ page }: { page: ReviewPage }) {
  const filters: Record<string, (note: NoteView) => boolean> = {
    All: () => true,
    Open: isPending,
    "Your turn": ({ id }) => page.standing?.awaiting.includes(id) ?? false,
    Unplaced: ({ anchor }) => anchor?.current === null,
    Settled: (note) => !isPending(note),
  };
  const [chosen, choose] = useState("All");
  const { notes } = page.shown;
  const listed = notes.filter(filters[chosen] ?? Boolean);
  return (
    <div class="box">
      <div class="box-title">
        {Object.entries(filters).map(([name, is]) => (
          <button class="quiet" aria-pressed={name === chosen} onClick={() => choose(name)}>
            {name} <span class="count">{notes.filter(is).length}</span>
          </button>
        ))}
        <span class="grow" />
        {notes.some(isPending) && (
          <button onClick={() => copyThreads(page)}>Copy open threads</button>
        )}
      </div>
      {listed.length === 0 && <Empty icon="comment-discussion" title="No threads here" />}
      <LongList
        key={chosen}
        of={listed}
        row={(note) => {
          const place = lastPlace(note);
          return (
            <li key={note.id}>
              <Icon
                name={isPending(note) ? "comment" : "check-circle"}
                tone={isPending(note) ? "good" : "done"}
              />
              <div class="grow">
                <div class="byline">
                  <a class="strong" href={threadHref(page, note.id)}>
                    {gist(note.body) || shortId(note.id)}
                  </a>
                  <Tags page={page} note={note} />
                </div>
                <div class="muted small">
                  {visibleLine(
                    `${place ? (note.anchor?.current ? placeName(place) : place.path) : placeInFileLabel(note)} · ${writerName(note)}`,
                  )}{" "}
                  <Time at={note.createdAt} />
                  {note.replies.length > 0 &&
                    ` · ${plural(note.replies.length, "reply", "replies")}`}
                </div>
              </div>
            </li>
          );
        }}
      />
    </div>
  );
}

/** @param note the thread that it is about, if that is still there */
function describe(event: LoggedEvent, note: NoteView | undefined): string {
  const thread = note ? `“${shorten(gist(note.body), 60)}”` : "a thread";
  if (event.type === "request")
    return `${event.remove ? "stopped asking" : "asked"} ${event.people.map(personName).join(", ")} for a review`;
  if (event.type === "edit" && event.reply) return `edited a reply to ${thread}`;
  if (event.type === "note")
    return `commented on ${event.anchor ? placeName(event.anchor) : event.commit ? `commit ${shortId(event.commit.id)}` : "the whole review"}`;
  if (event.type === "verdict") return LABELS[event.verdict].done;
  if (event.type === "viewed")
    return `${event.files[0]?.changeId === null ? "unmarked" : "viewed"} ${event.files.length === 1 ? event.files[0]?.path : plural(event.files.length, "file")}`;
  if (Object.hasOwn(LABELS, event.type))
    return doneLabel(event as Parameters<typeof doneLabel>[0], thread);
  const words: Record<string, string> = {
    start: "started the review",
    reply: `replied to ${thread}`,
    describe: "changed the review's description",
    withdraw: "withdrew a comment",
    close: "closed the review",
  };
  return words[event.type] ?? `added ${eventsLabel({ [event.type]: 1 })}`;
}

export function History({ page }: { page: ReviewPage }) {
  const [log, setLog] = useState<Output<"history"> | string | null>(null);
  const { review } = page.scope;
  useEffect(
    () =>
      void call("history", { review }, () => {})
        .catch(describeFailure)
        .then(setLog),
    [review, page.shown.review?.revision],
  );
  if (!log) return <p class="remark">Loading…</p>;
  if (typeof log === "string")
    return (
      <Banner tone="bad">
        <Message text={log} />
      </Banner>
    );
  const notes = new Map(page.shown.notes.map((note) => [note.id, note]));
  const versions = new Map(log.versions.map((version) => [version.events[0], version]));
  const events = log.events
    .filter(({ id, type }) =>
      type === "version" ? versions.has(id) : type !== "signature" && type !== "receipt",
    )
    .toReversed();
  const row = (event: LoggedEvent) => {
    const version = versions.get(event.id);
    if (!version) {
      const note = notes.get(event.note ?? "");
      const words = visibleLine(describe(event, note));
      return (
        <li key={event.id}>
          <div class="grow">
            <div class="byline">
              <Speaker of={event} />{" "}
              {note ? <a href={threadHref(page, note.id)}>{words}</a> : words}{" "}
              <Time at={event.at} />
            </div>
            {"body" in event && event.body && <div class="muted clipped">{gist(event.body)}</div>}
          </div>
        </li>
      );
    }
    return (
      <li key={event.id} class="shaded">
        <Icon name="git-commit" />
        <div class="grow">
          <b>Version {version.number}</b> {version.uncommitted && "with uncommitted changes"}{" "}
          <Time at={version.at} />
          {version.commits?.slice(0, 20).map(({ id, subject }) => (
            <div class="clipped">
              <code class="muted">{shortId(id)}</code> {visibleLine(subject)}
            </div>
          )) ?? <div class="muted">This clone does not have its commits.</div>}
          {(version.commits?.length ?? 0) > 20 && (
            <div class="muted">and {(version.commits?.length ?? 0) - 20} more</div>
          )}
        </div>
        {page.about?.lackingVersions.includes(version.number) === false && (
          <a href={hrefOf({ scope: { review, since: version.number } })}>Changes since</a>
        )}
      </li>
    );
  };
  return (
    <div class="box">
      {events.length === 0 ? (
        <Empty icon="history" title="The first comment starts the review" />
      ) : (
        <LongList of={events} row={row} />
      )}
    </div>
  );
}
