// What stands between the reader and the review's latest code, with the way to it.
import { unique } from "../../../../core/collections.ts";
import { shortId } from "../../../../core/text/wording.ts";
import { app } from "../state/app.ts";
import { checkOut, fetchCode, remote } from "../state/remote.ts";
import type { ReviewPage } from "../state/review-page.ts";
import { Banner, Message } from "./bits.tsx";

/** The code here is other than what is shown. */
export function Outdated({ page }: { page: ReviewPage }) {
  const { outdated, missing } = page.shown;
  if (!outdated) return null;
  return (
    <Banner tone="accent">
      <span class="grow">The code has {missing ? "arrived" : "changed"}.</span>
      <button onClick={() => (app.dialog && app.show(null), page.reload())}>
        Show the {missing ? "" : "new "}code
      </button>
    </Banner>
  );
}

/** This clone lacks the code, or has not gone on to the newest. */
export function Behind({ page }: { page: ReviewPage }) {
  const { missing, outdated, review } = page.shown;
  const act = (label: string, run: (page: ReviewPage) => unknown) => (
    <button disabled={remote.isBusy} onClick={() => (app.dialog && app.show(null), run(page))}>
      {label}
    </button>
  );
  const fetch = app.clone?.hasRemote && act("Fetch the code", fetchCode);
  if (outdated) return null;
  if (missing)
    return (
      <Banner tone="caution">
        <Message text={`${missing}.`} />
        {fetch}
      </Banner>
    );
  if (!review?.newer) return null;
  return (
    <Banner tone="caution">
      <span>
        <b>There is newer code.</b> You are reading <code>{shortId(review.head ?? "")}</code>, and
        the branch has gone on to <code>{shortId(review.newer)}</code>.
      </span>
      {page.about?.hasNewer ? act("Check it out…", checkOut) : fetch}
    </Banner>
  );
}

/** The warnings of the last read, less the one that `Behind` stands for. */
export function Warnings({ page: { warnings, standingWarnings, shown } }: { page: ReviewPage }) {
  const newer = shown.review?.newer;
  const others = unique([...warnings, ...standingWarnings]).filter(
    (it) => it !== shown.missing && !(newer && it.includes(shortId(newer))),
  );
  return (
    <>
      {others.map((warning) => (
        <Banner tone="caution">
          <Message text={`${warning}.`} />
        </Banner>
      ))}
    </>
  );
}
