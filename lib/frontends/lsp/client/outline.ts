import { basename } from "node:path";
import { type Browsed, browseReview } from "../../../actions/browse.ts";
import { startingReview } from "../../../actions/web.ts";
import { action, phrase, spell } from "../../../core/text/phrase.ts";
import { capitalised } from "../../../core/text/wording.ts";
import { countTypes } from "../../../engine/sync/traffic.ts";
import { eventsLabel } from "../../../core/text/labels.ts";
import { readReview } from "../../../engine/open/open.ts";
import type { OpenReview } from "../../../engine/open/open-review.ts";
import { unsentEvents } from "../../../engine/sync/unsent.ts";
import { fileFacts } from "../../../formats/text/file-facts.ts";
import { visibleLine, visibleText } from "../../../formats/text/visible.ts";
import { sourceLabel } from "../../terminal/look.ts";
import { drawVerdict } from "../../terminal/verdict.ts";
import type { WorkTree } from "../work-tree.ts";
import { PLAIN_LOOK } from "./plain-look.ts";
import type { FileOutline, Outline } from "./protocol.ts";

/** A submodule's and a symbolic link's. An editor would open what they lead to. */
const NO_FILE_MODES = ["160000", "120000"];

/** The review on the saved files, which marks and verdicts are about. */
export function readOutline(tree: WorkTree): Promise<Outline> {
  return tree.run(async (live) => {
    const options = { ...live, unsaved: undefined };
    const browsed = await browseReview(options);
    const { name, review, source, fingerprint, missing, files, verdicts } = browsed;
    const active = review !== null || (await startingReview(options)) !== null;
    const newer = spell(phrase`newer code exists; ${action("checkout")} switches to it`);
    return {
      name,
      ...(await readReview(options, async (open) => ({
        id: open.id,
        unsent: await unsentOf(open),
      }))),
      folder: visibleLine(basename(tree.root)),
      title: visibleLine(review?.title ?? capitalised(sourceLabel(source))),
      summary: review?.summary ? visibleText(review.summary) : null,
      active,
      fingerprint,
      files: active ? files.map((file) => fileOutline(tree, browsed, file)) : [],
      verdicts: verdicts.map((verdict) => drawVerdict(PLAIN_LOOK, verdict)),
      cautions: [missing, review?.newer && newer, review?.state === "closed" && "it is closed"]
        .flatMap((caution) => caution || [])
        .map((caution) => visibleLine(capitalised(caution))),
    };
  });
}

async function unsentOf({ repo, stored }: OpenReview): Promise<Outline["unsent"]> {
  const counts = countTypes(repo.config.remotes.length > 0 ? await unsentEvents(repo, stored) : []);
  const count = Object.values(counts).reduce((sum, it) => sum + it, 0);
  return count > 0 ? { count, label: eventsLabel(counts) } : null;
}

function fileOutline(
  tree: WorkTree,
  { viewed, lapsed }: Browsed,
  file: Browsed["files"][number],
): FileOutline {
  const { path, oldPath, status, oldMode, newMode, newBlob } = file;
  return {
    path,
    uri: tree.uriOf(path),
    oldPath,
    status,
    facts: fileFacts(file),
    comparable: ![oldMode, newMode].some((mode) => NO_FILE_MODES.includes(mode ?? "")),
    mark: viewed.has(path) ? "viewed" : lapsed.has(path) ? "changed" : "unread",
    blob: newBlob,
  };
}
