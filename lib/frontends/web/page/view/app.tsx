import { useEffect } from "preact/hooks";
import { capitalised, shortId } from "../../../../core/text/wording.ts";
import { visibleLine } from "../../../../formats/text/visible.ts";
import { hrefOf, parseAddress, type Tab } from "../state/address.ts";
import { app } from "../state/app.ts";
import { startPlacing } from "../state/compose.ts";
import { connection } from "../state/connection.ts";
import { dismiss, notices } from "../state/notices.ts";
import { remote, sync } from "../state/remote.ts";
import type { ReviewPage } from "../state/review-page.ts";
import { search } from "../state/search.ts";
import { changeSettings, narrow, settings, THEMES } from "../state/settings.ts";
import { Banner, classes, Empty, Icon, IconButton, Message, Pill } from "./bits.tsx";
import { Outdated } from "./code-state.tsx";
import { Commits } from "./commits.tsx";
import { Confirm, DraftsDialog, Finish, Help } from "./dialogs.tsx";
import { Counts } from "./file.tsx";
import { Inbox } from "./inbox.tsx";
import { History, Threads } from "./lists.tsx";
import { RequestDialog } from "./reviewers.tsx";
import { Scroller } from "./scroller.tsx";
import { Sidebar } from "./sidebar.tsx";
import { Toolbar } from "./toolbar.tsx";

const THEME_ICONS = { system: "device-desktop", light: "sun", dark: "moon" };

const titleOf = ({ shown, subject }: ReviewPage) =>
  visibleLine(shown.review?.title ?? subject.replace(/^branch /, ""));

export function App() {
  const { page, inbox, failure, clone, dialog } = app;
  const title = [page ? titleOf(page) : "Inbox", clone?.name, "git review"]
    .filter(Boolean)
    .join(" · ");
  useEffect(() => void (document.title = title), [title]);
  const nextTheme = THEMES[(THEMES.indexOf(settings.theme) + 1) % THEMES.length] ?? "system";
  return (
    <div class={classes("app", (app.isLoading || remote.isBusy) && "loading")}>
      <header>
        <div class="masthead">
          <a class="home together" href="/" title="Inbox">
            <span class="unseen">Inbox of</span>
            <Icon name="inbox" />{" "}
            <span class={classes(page && "wide-only")}>
              {visibleLine(clone?.name ?? "git review")}
            </span>
          </a>
          {page && <Title page={page} />}
          <span class="grow" />
          <IconButton
            icon={THEME_ICONS[settings.theme]}
            label={`Theme: ${settings.theme}`}
            onClick={() => changeSettings({ theme: nextTheme })}
          />
          <span class="wide-only">
            <IconButton
              icon="question"
              label="Keyboard shortcuts"
              onClick={() => app.show("help")}
            />
          </span>
          {page && clone?.hasRemote && (
            <button
              class="tall"
              aria-label="Sync"
              disabled={remote.isBusy}
              onClick={() => sync(page)}
            >
              <Icon name="sync" /> <span class="wide-only">Sync</span>
            </button>
          )}
          {page && (
            <button class="primary tall" onClick={() => app.show("finish")}>
              Finish review
            </button>
          )}
        </div>
        {page && <Tabs page={page} />}
      </header>
      {page && <Review page={page} />}
      {inbox && <Inbox inbox={inbox} />}
      {failure && <Failure text={failure} />}
      <Alerts />
      {dialog === "help" && <Help />}
      {dialog === "finish" && page && <Finish page={page} />}
      {dialog === "drafts" && page && <DraftsDialog page={page} />}
      {dialog === "request" && page && <RequestDialog page={page} />}
      {notices.question && <Confirm question={notices.question} />}
    </div>
  );
}

function Title({ page }: { page: ReviewPage }) {
  const [{ review, source }, target] = [page.shown, page.about?.target];
  const state = page.standing?.landed ? "landed" : (review?.state ?? "not started");
  return (
    <>
      <h1 class="clipped" title={titleOf(page)}>
        {titleOf(page)}
      </h1>
      <span class="wide-only together">
        <Pill tone={state === "open" ? "good" : review ? "done" : "plain"}>
          {capitalised(state)}
        </Pill>
        {source.kind === "branch" && target && target !== source.branch ? (
          <>
            {review?.title && <code class="subject clipped">{visibleLine(source.branch)}</code>}
            <span class="muted">into</span>
            <code class="subject clipped">
              {visibleLine(target.replace(/^[0-9a-f]{40,}$/, shortId))}
            </code>
          </>
        ) : (
          review?.title && <code class="subject clipped">{page.subject}</code>
        )}
        {review?.uncommitted && <Pill tone="caution">uncommitted changes</Pill>}
      </span>
    </>
  );
}

function Tabs({ page }: { page: ReviewPage }) {
  const { shown, scope, outlines } = page;
  const tabs: [Tab, icon: string, count?: number | undefined][] = [
    ["changes", "diff", shown.missing ? undefined : shown.files.length],
    ["threads", "comment-discussion", shown.commit ? page.standing?.threads : shown.notes.length],
    ["commits", "git-commit"],
    ["history", "history"],
  ];
  const sum = (kind: "added" | "removed") =>
    [...outlines.values()].reduce((all, { counts }) => all + counts[kind], 0);
  return (
    <nav class="tabs" aria-label="Views">
      {tabs.map(([tab, icon, count]) => (
        <a
          key={tab}
          href={hrefOf({
            scope:
              (tab === "threads" || tab === "history") && shown.commit
                ? { review: scope.review }
                : scope,
            tab,
          })}
          aria-current={page.tab === tab && "page"}
        >
          <Icon name={icon} /> {capitalised(tab)}{" "}
          {count !== undefined && <span class="count">{count}</span>}
        </a>
      ))}
      <span class="grow" />
      <span class="wide-only">
        <Counts added={sum("added")} removed={sum("removed")} />
      </span>
    </nav>
  );
}

function Review({ page }: { page: ReviewPage }) {
  if (page.tab !== "changes")
    return (
      <main class="column">
        {page.tab === "threads" && <Threads page={page} />}
        {page.tab === "commits" && <Commits page={page} />}
        {page.tab === "history" && <History page={page} />}
      </main>
    );
  return (
    <main class="changes">
      <Toolbar page={page} />
      <div class="panes">
        {(narrow.matches ? page.drawer : settings.tree || search.query !== "") && (
          <Sidebar page={page} />
        )}
        <Scroller key={page} page={page} />
      </div>
    </main>
  );
}

function Failure({ text }: { text: string }) {
  const isRefused = connection.status === "refused";
  const review = parseAddress(new URL(location.href))?.scope.review;
  const whole = review && hrefOf({ scope: { review } });
  return (
    <main class="column">
      <h1 class="unseen">git review</h1>
      <Empty
        icon="alert"
        title={isRefused ? "This browser has not been let in" : "This cannot be shown"}
      >
        <p>
          {isRefused ? (
            "An address works once. Open the latest that git review web has printed."
          ) : (
            <Message text={text} />
          )}
        </p>
        {!isRefused && whole && whole !== location.pathname + location.search && (
          <a href={whole}>Show the whole change</a>
        )}
        {!isRefused && <a href="/">Go to the inbox</a>}
      </Empty>
    </main>
  );
}

/** What floats over the page, so that its coming moves nothing. */
function Alerts() {
  const { page, failure } = app;
  const { status } = connection;
  return (
    <aside class="alerts" aria-label="Notices" aria-live="polite">
      {status === "offline" && (
        <Banner tone="bad">
          <span>
            The server has stopped. What you type is kept, and the page goes on when{" "}
            <code>git review web</code> runs again.
          </span>
        </Banner>
      )}
      {status === "refused" && !failure && (
        <Banner tone="bad">
          The server does not know this browser. What you typed is kept: open the address that it
          printed.
        </Banner>
      )}
      {status === "online" && page?.failure && (
        <Banner tone="bad">
          <Message text={`This may be out of date. ${page.failure}`} />
        </Banner>
      )}
      {page && app.dialog !== "finish" && <Outdated page={page} />}
      {page?.placing && (
        <Banner tone="accent">
          <span class="grow">
            Click or drag on line numbers to place it, or go there and press p.
          </span>
          <button onClick={() => startPlacing(page, null)}>Cancel</button>
        </Banner>
      )}
      {notices.shown.map((notice) => (
        <div key={notice} class={`banner notice ${notice.tone}`}>
          <Message text={notice.text} />
          {notice.undo && <button onClick={() => (notice.undo?.(), dismiss(notice))}>Undo</button>}
          <IconButton icon="x" label="Close notice" onClick={() => dismiss(notice)} />
        </div>
      ))}
    </aside>
  );
}
