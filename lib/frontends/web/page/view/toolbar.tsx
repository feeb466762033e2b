// Above the diff: which diff it is, and how it is shown.
import { shortId } from "../../../../core/text/wording.ts";
import { relativeTime } from "../../../terminal/time.ts";
import type { Scope } from "../../protocol.ts";
import { app } from "../state/app.ts";
import { toggleSince, toggleTree } from "../state/keys.ts";
import type { ReviewPage } from "../state/review-page.ts";
import { search } from "../state/search.ts";
import { changeSettings, narrow, settings } from "../state/settings.ts";
import { Icon, IconButton } from "./bits.tsx";

export function Toolbar({ page }: { page: ReviewPage }) {
  const { scope, shown } = page;
  const show = (change: Partial<Scope>) => app.go({ scope: { ...scope, ...change } });
  const versions = shown.review?.versions ?? [];
  const viewed = shown.files.filter(({ path }) => shown.viewed.has(path)).length;
  const options = (end: string) =>
    versions.map(({ number, head, uncommitted, at }) => {
      const isLacking = page.about?.lackingVersions.includes(number) ?? false;
      const code = uncommitted ? "uncommitted" : head && shortId(head);
      const facts = [
        `${end} version ${number}`,
        code,
        relativeTime(at, Date.now()),
        isLacking && "not in this clone",
      ];
      return (
        <option value={number} disabled={isLacking}>
          {facts.filter(Boolean).join(" · ")}
        </option>
      );
    });
  // Before the first mark, everything is new.
  const hasLooked = shown.viewed.size + shown.lapsed.size > 0 && typeof scope.since !== "number";
  const unread = hasLooked ? shown.files.length - viewed : 0;
  const onSearchKey = (event: KeyboardEvent) => {
    if (event.key === "Escape") search.close();
    else if (event.key === "Enter") void search.step(page, event.shiftKey ? -1 : 1);
    else return;
    event.preventDefault();
    document.querySelector<HTMLElement>(".scroller")?.focus();
  };
  return (
    <div class="toolbar">
      <IconButton
        icon="sidebar-expand"
        label="File tree"
        expanded={narrow.matches ? page.drawer : settings.tree}
        onClick={() => toggleTree(page)}
      />
      {versions.length > 0 && (
        <select
          aria-label="Compare from"
          value={`${scope.since ?? ""}`}
          onChange={({ currentTarget: { value } }) =>
            show(
              Number(value)
                ? { since: Number(value) }
                : { since: value === "viewed" ? value : undefined, until: undefined },
            )
          }
        >
          <option value="">From the base</option>
          <option value="viewed">From my last look</option>
          {options("From")}
        </select>
      )}
      {typeof scope.since === "number" && (
        <select
          aria-label="Compare to"
          value={`${scope.until ?? ""}`}
          onChange={(event) => show({ until: Number(event.currentTarget.value) || undefined })}
        >
          <option value="">To the code now</option>
          {options("To")}
        </select>
      )}
      <button aria-pressed={scope.since === "viewed"} onClick={() => toggleSince(page)}>
        <Icon name="history" /> Since I last looked
        {unread > 0 && <span class="count accent">{unread}</span>}
      </button>
      <button
        aria-pressed={scope.ignoreSpace ?? false}
        onClick={() => show({ ignoreSpace: !scope.ignoreSpace })}
      >
        Ignore white space
      </button>
      <span class="grow wide-only" />
      <span class="muted together wide-only">
        <progress aria-label="Files viewed" value={viewed} max={shown.files.length || 1} />
        {viewed} / {shown.files.length} viewed
      </span>
      <input
        id="search"
        type="search"
        placeholder="Search code and threads"
        aria-label="Search code and threads"
        value={search.query}
        onInput={(event) => search.type(page, event.currentTarget.value)}
        onKeyDown={onSearchKey}
      />
      <span class="segments wide-only" role="group" aria-label="Layout">
        <button aria-pressed={!settings.split} onClick={() => changeSettings({ split: false })}>
          Unified
        </button>
        <button aria-pressed={settings.split} onClick={() => changeSettings({ split: true })}>
          Split
        </button>
      </span>
    </div>
  );
}
