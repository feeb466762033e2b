// A review commit by commit.
import { useEffect, useState } from "preact/hooks";
import type { CommitView } from "../../../../core/series/commit.ts";
import { plural, shortId } from "../../../../core/text/wording.ts";
import { visibleLine } from "../../../../formats/text/visible.ts";
import { hrefOf } from "../state/address.ts";
import { call, type Output } from "../state/connection.ts";
import { describeFailure } from "../state/notices.ts";
import type { ReviewPage } from "../state/review-page.ts";
import { Banner, Empty, Icon, LongList, Message, Pill, Time } from "./bits.tsx";
import { Counts } from "./file.tsx";

type Listed = Output<"commits">;

/** The commits, why there is no list, or null while it is read. */
function useCommits({ scope: { review, since }, shown }: ReviewPage): Listed | string | null {
  const [listed, setListed] = useState<Listed | string | null>(null);
  useEffect(
    () =>
      void call("commits", { review, since }, () => {})
        .catch(describeFailure)
        .then(setListed),
    [review, since, shown.review?.revision, shown.review?.head],
  );
  return listed;
}

function commitHref({ scope: { review, since, until } }: ReviewPage, commit?: number): string {
  return hrefOf({ scope: { review, commit, since: until ? undefined : since } });
}

export function Commits({ page }: { page: ReviewPage }) {
  const commits = useCommits(page);
  if (commits === null) return <p class="remark">Loading…</p>;
  if (typeof commits === "string")
    return (
      <Banner tone="bad">
        <Message text={commits} />
      </Banner>
    );
  if (commits.length === 0) return <Empty icon="git-commit" title="Nothing is committed yet" />;
  const row = (commit: Listed[number]) => (
    <li key={commit.id}>
      <Icon name="git-commit" />
      <div class="grow">
        <div class="byline">
          {commit.number === null ? (
            <del>{visibleLine(commit.subject)}</del>
          ) : (
            <a class="strong" href={commitHref(page, commit.number)}>
              {visibleLine(commit.subject) || shortId(commit.id)}
            </a>
          )}
          {commit.change && (
            <Pill tone={commit.change === "same" ? "plain" : "caution"}>{commit.change}</Pill>
          )}
          {commit.number !== null && commit.viewed === "viewed" && <Pill tone="good">viewed</Pill>}
          {commit.number !== null && commit.openNotes > 0 && (
            <Pill tone="accent">{plural(commit.openNotes, "open thread")}</Pill>
          )}
        </div>
        {commit.number !== null && (
          <div class="muted small">
            {visibleLine(commit.author.name)} <Time at={commit.authoredAt} /> ·{" "}
            {plural(commit.files, "file")} <Counts {...commit} />
          </div>
        )}
      </div>
      <code class="muted">{shortId(commit.id)}</code>
    </li>
  );
  return (
    <div class="box">
      <LongList of={commits} row={row} />
    </div>
  );
}

/** Which commit is shown, with the way to its neighbours. */
export function CommitBar({ page, commit }: { page: ReviewPage; commit: CommitView }) {
  const commits = useCommits(page);
  const count = Array.isArray(commits) ? commits.filter(({ number }) => number).length : 0;
  return (
    <div class="box box-row actions shaded">
      <Icon name="git-commit" />
      <b>
        Commit {commit.number} {count > 0 && `of ${count}`}
      </b>
      <span class="grow clipped muted wide-only">
        <code>{shortId(commit.id)}</code> by {visibleLine(commit.author.name)}
      </span>
      {commit.number > 1 && <a href={commitHref(page, commit.number - 1)}>Previous</a>}
      {commit.number < count && <a href={commitHref(page, commit.number + 1)}>Next</a>}
      <a href={commitHref(page)}>All commits</a>
    </div>
  );
}
