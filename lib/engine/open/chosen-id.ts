import type { Repository } from "../../io/git/repository.ts";
import type { ReadOptions } from "../options.ts";
import { chooseTarget } from "./choose.ts";
import { openBranch, requireReview } from "./open.ts";
import { readWorkspace } from "./workspace.ts";

/** The id of the review that the options choose. One that is named by its id need not be readable. */
export async function chosenReviewId(repo: Repository, options: ReadOptions): Promise<string> {
  const workspace = await readWorkspace(repo, options);
  const target = await chooseTarget(workspace);
  return "id" in target ? target.id : requireReview(await openBranch(workspace, target, {})).id;
}
