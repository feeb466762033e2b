// What goes to and comes from a remote: reviews, their code, and a post to the pull request.
import { plural, shortId } from "../../../../core/text/wording.ts";
import { call } from "./connection.ts";
import { ask, sentence, tell, tellFailure } from "./notices.ts";
import { redraw } from "./redraw.ts";
import type { ReviewPage } from "./review-page.ts";

/** Whether a remote is being waited for. Only one thing is asked of it at a time. */
export const remote = { isBusy: false };

async function whileBusy(work: () => Promise<void>): Promise<void> {
  if (remote.isBusy) return;
  remote.isBusy = true;
  redraw();
  await work().catch(tellFailure);
  remote.isBusy = false;
  redraw();
}

/** What a sync did or would do, in words. With a review, only that one is sent. */
export async function syncInWords(review: string | undefined, dryRun: boolean): Promise<string> {
  return (await call("sync", { review, dryRun })).map((line) => `${line.trim()}.`).join(" ");
}

/** It first says what would leave the clone. */
export function sync(page?: ReviewPage): Promise<void> {
  const review = page?.shown.review?.id;
  const title = review ? "Sync this review?" : "Sync all reviews?";
  return whileBusy(async () => {
    if (await ask({ title, text: await syncInWords(review, true), yes: "Sync" }))
      tell(await syncInWords(review, false));
  });
}

/** Fetches, and shows what came. */
export function fetchCode(page: ReviewPage): Promise<void> {
  return whileBusy(async () => {
    const { lacking } = await call("fetch", {});
    await page.reload();
    if (lacking.includes(page.shown.id))
      tell("No branch that this clone fetches has the code. Ask its author to push it.", "caution");
    else if (page.shown.missing) tell(page.shown.missing, "caution");
  });
}

export function checkOut(page: ReviewPage): Promise<void> {
  const text =
    "The work tree goes to the review's branch, at its newest code. No commit or edit of yours is dropped.";
  return whileBusy(async () => {
    if (!(await ask({ title: "Check out the newer code?", text, yes: "Check out" }))) return;
    const { branch, head } = await call("checkout", { review: page.shown.id });
    await page.reload();
    tell(`Checked out ${branch === null ? "" : `${branch} at `}${shortId(head)}.`);
  });
}

/** Posts the review, and says what arrived and what was left out. */
export async function postInWords(page: ReviewPage): Promise<string> {
  const { error, steps, pullRequest } = await call(
    "post",
    { review: page.scope.review },
    page.warn,
  );
  for (const { status, message } of steps)
    if (status === "skipped") tell(`Not posted: ${message ?? "a comment"}.`, "caution");
  if (error) throw error;
  const done = steps.filter(({ status }) => status === "done").length;
  return sentence(
    `${done > 0 ? `posted ${plural(done, "item")}` : "nothing to post"} to ${pullRequest.url}`,
  );
}
