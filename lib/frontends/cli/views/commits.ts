import type { CommitList, ListedCommit } from "../../../actions/commits.ts";
import type { CommitView } from "../../../core/series/commit.ts";
import { plural, shortId } from "../../../core/text/wording.ts";
import type { Look } from "../../terminal/look.ts";
import { clip, safeLine, table } from "../../terminal/text.ts";

const LONGEST_SUBJECT = 72;

export function drawCommits({ commits, review }: CommitList, look: Look): string[] {
  const rest = review?.uncommitted ? [look.paint.faint("Uncommitted work is in no commit")] : [];
  if (commits.length === 0) return ["No commits", ...rest];
  return [...table(commits.map((commit) => cellsOf(look, commit))), ...rest];
}

function cellsOf({ paint }: Look, commit: ListedCommit): string[] {
  const { number, id, subject, change } = commit;
  const start = [
    `${number ?? "-"}`,
    paint.id(shortId(id)),
    ...(change ? [change === "same" ? paint.faint(change) : paint.caution(change)] : []),
    clip(safeLine(subject), LONGEST_SUBJECT),
  ];
  if (commit.number === null) return start;
  const { added, removed, parents, openNotes, viewed } = commit;
  const facts = [
    parents.length > 1 ? paint.faint("merge") : "",
    openNotes > 0 ? plural(openNotes, "open note") : "",
    viewed === "viewed" ? paint.good("viewed") : "",
    viewed === "changed" && !change ? paint.caution("changed since viewed") : "",
  ];
  const size = `${paint.good(`+${added}`)} ${paint.bad(`-${removed}`)}`;
  return [...start, size, facts.filter(Boolean).join(", ")];
}

export function drawCommitHeading({ paint }: Look, commit: CommitView): string {
  const { number, id, author, parents } = commit;
  const merge = parents.length > 1 ? ", a merge: only what its author resolved is shown" : "";
  return `${paint.strong(`Commit ${number}`)} ${paint.id(shortId(id))} by ${safeLine(author.name)}${merge}`;
}
