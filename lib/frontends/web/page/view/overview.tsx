// The top of the page: what the review is, and where it stands.
import type { VerdictView } from "../../../../core/review/verdicts.ts";
import { DISCOUNT_LABELS, LABELS } from "../../../../core/text/labels.ts";
import { plural } from "../../../../core/text/wording.ts";
import { visibleLine } from "../../../../formats/text/visible.ts";
import { hrefOf } from "../state/address.ts";
import { commentOnFile } from "../state/compose.ts";
import { describeFailure } from "../state/notices.ts";
import type { Part } from "../state/parts.ts";
import type { ReviewPage } from "../state/review-page.ts";
import { Banner, Empty, Icon, Message, Person, Pill, Speaker, Time } from "./bits.tsx";
import { Behind, Warnings } from "./code-state.tsx";
import { CommitBar } from "./commits.tsx";
import { Markdown } from "./markdown.tsx";
import { Reviewers } from "./reviewers.tsx";

export function Overview({ page, part }: { page: ReviewPage; part: Part }) {
  const { shown, standing, about, scope } = page;
  const elsewhere =
    (shown.commit ? (standing?.threads ?? 0) : shown.notes.length) -
    page.parts.reduce((sum, it) => sum + it.section.notes.length, 0);
  return (
    <div class="stacked">
      <Behind page={page} />
      <Warnings page={page} />
      {shown.commit && <CommitBar page={page} commit={shown.commit} />}
      <div class="box">
        <div class="box-row actions people">
          {about?.author && (
            <span class="together">
              <span class="muted">Author</span> <Person author={about.author} />
            </span>
          )}
          <Reviewers page={page} />
        </div>
        {shown.review?.summary && (
          <div class="box-row">
            <Markdown text={shown.review.summary} />
          </div>
        )}
        <Stack page={page} />
        {standing?.verdicts.map((verdict) => (
          <Verdict key={verdict.id} verdict={verdict} />
        ))}
        <div class="box-row actions">
          <Check page={page} />
          <button onClick={() => commentOnFile(page, part)}>
            <Icon name="comment" /> Comment on the whole {shown.commit ? "commit" : "review"}
          </button>
        </div>
      </div>
      {elsewhere > 0 && (
        <Banner tone="accent">
          <span>
            This diff leaves out{" "}
            <a href={hrefOf({ scope: { review: scope.review }, tab: "threads" })}>
              {plural(elsewhere, "thread")}
            </a>
            .
          </span>
        </Banner>
      )}
      {shown.files.length === 0 && !shown.missing && !shown.outdated && (
        <Empty
          icon="check-circle"
          title={
            scope.since === "viewed"
              ? "Nothing has changed since your last look"
              : scope.since
                ? `Nothing has changed since version ${scope.since}`
                : "There are no changes"
          }
        />
      )}
    </div>
  );
}

/** The reviews below and above this one, the lowest first. */
function Stack({ page: { standing, shown } }: { page: ReviewPage }) {
  if (!standing?.stack.length) return null;
  return (
    <nav class="box-row" aria-label="Stack">
      <b>Stack</b>
      {standing.stack.map(({ id, title, branch, state, notes, behind, outdated }) => {
        const name = visibleLine(title ?? branch ?? id);
        return (
          <div class="byline" key={id}>
            <Icon name="git-pull-request" tone={state === "open" ? "good" : "plain"} />
            {id === shown.id ? (
              <b aria-current="page">{name}</b>
            ) : (
              <a href={hrefOf({ scope: { review: id } })}>{name}</a>
            )}
            {state !== "open" && <Pill tone="done">{state}</Pill>}
            {notes.open > 0 && <Pill tone="accent">{plural(notes.open, "open thread")}</Pill>}
            {behind && <Pill tone="caution">needs a rebase</Pill>}
            {outdated && <Pill tone="caution">out of date here</Pill>}
          </div>
        );
      })}
    </nav>
  );
}

function Verdict({ verdict }: { verdict: VerdictView }) {
  const counts = verdict.state !== "lapsed" && !verdict.discounted;
  const [icon, tone] =
    verdict.verdict === "approve" ? (["check", "good"] as const) : (["diff", "bad"] as const);
  return (
    <div class="box-row">
      <div class="byline">
        <Icon name={icon} tone={counts ? tone : "plain"} />
        <Speaker of={verdict} /> {LABELS[verdict.verdict].done} <Time at={verdict.at} />
        {verdict.state !== "standing" && (
          <Pill tone="caution">{verdict.state === "lapsed" ? "lapsed" : "may have lapsed"}</Pill>
        )}
        {verdict.discounted && <Pill tone="caution">{DISCOUNT_LABELS[verdict.discounted]}</Pill>}
      </div>
      {verdict.body && <Markdown text={verdict.body} />}
    </div>
  );
}

/** What `git review check` says. It is about the code in the clone, so it is given only while that is shown. */
function Check({ page: { standing, standingFailure, shown, scope } }: { page: ReviewPage }) {
  const aside = (text: string) => (
    <span class="grow check-aside muted">
      <Message text={text} />
    </span>
  );
  if (shown.missing) return aside("The change cannot be checked until its code is shown.");
  if (shown.outdated) return aside("The code has changed. Show it to see what the check says.");
  if (standingFailure) return aside(`The check could not run. ${standingFailure}`);
  if (!standing) return aside("Checking…");
  const { check } = standing;
  if (!("ok" in check)) return aside(`The check could not run. ${describeFailure(check)}`);
  const of = scope.until
    ? " on the code as it is now"
    : shown.review?.newer
      ? " on this older code"
      : "";
  return (
    <div class="grow check">
      <Icon
        name={check.ok ? "check-circle-fill" : "x-circle-fill"}
        tone={check.ok ? "good" : "bad"}
      />
      <div>
        <b>{`The check ${check.ok ? "passes" : "does not pass"}${of}`}</b>
        {check.reasons.map(({ message, ids }) => {
          const thread = ids.find((id) => shown.notes.some((note) => note.id === id));
          const words = <Message text={message} />;
          return (
            <div class="muted">
              {thread ? <a href={hrefOf({ scope, spot: { thread } })}>{words}</a> : words}
            </div>
          );
        })}
      </div>
    </div>
  );
}
