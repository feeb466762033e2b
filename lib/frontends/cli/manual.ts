import { groupBy } from "../../core/collections.ts";
import { EXIT_STATUS } from "../../core/error.ts";
import type { Command, OptionTable } from "./command.ts";
import { PULL_REQUEST } from "./commands/forge/options.ts";
import { SUGGEST } from "./commands/rounds/suggest-option.ts";
import { GROUPS } from "./commands/groups.ts";
import { flags, meaning, synopsis } from "./help.ts";
import {
  EVERYWHERE,
  FILTERING,
  LOCATING,
  WEIGHT,
  ON_COMMIT,
  READING,
  TEXT,
  THREAD_WRITING,
  WRITING,
} from "./options.ts";
import { READER } from "./commands/rounds/reader.ts";

/** Options that several commands have, which are described once. */
const SHARED: OptionTable = {
  ...TEXT,
  ...ON_COMMIT,
  ...LOCATING,
  kind: WEIGHT.kind,
  suggest: SUGGEST,
  status: FILTERING.status,
  repo: PULL_REQUEST.repo,
  "thread-revision": THREAD_WRITING["thread-revision"],
  author: READER.author,
};

const INTRODUCTION = `
\`\`\`sh
git review add lib/cart.ts:4 -m "Is this still needed?"
git review show
\`\`\`

\`git review\` keeps code review in the repository that it is about. Notes follow their code through amend and rebase, and travel by \`git push\` and \`git fetch\`. \`git rv\` is the same program. With no command it runs \`status\`.

A LOCATION is \`PATH\`, \`PATH:LINE\` or \`PATH:START-END\`, relative to the current directory, counted from 1, with both ends included. Paths in JSON are relative to the repository's root. A NOTE or a REPLY is any unique start of its id.
`.trim();

const SETTINGS = {
  "review.base":
    "The branch that changes are compared with. Defaults to the remote's default branch, then main, master or trunk.",
  "review.agentsDecide":
    "If true, an agent's decision on a person's note counts at once, and is no mere proposal.",
  "review.sign": "If true, every write in your name is signed, as with `--sign`.",
  "review.signingKey":
    "The SSH key to sign with. Defaults to `user.signingKey`, if `gpg.format` is `ssh`.",
  "review.protect":
    "On a server, a branch that its hook protects. It may have a `*`, and be given several times. Defaults to HEAD's branch.",
  "review.forge": "`github`, `gitlab` or `gitea`, for a server that its address does not tell.",
  "review.forgeUrl":
    "The address of that server's front page. Its token from the environment may go there.",
  "remote.NAME.reviewRefs": "Where that remote keeps reviews, if it takes only branches.",
  "review.writer":
    "This clone's id, set by its first write. It names the refs that the clone pushes.",
  "branch.NAME.review": "The review that a branch is bound to, set by its first write.",
  "review.ID.pullRequest": "The pull request that `start --pr` was given.",
  "color.review, pager.review": "As for git's own commands. `color.ui` and `core.pager` apply too.",
};

const VARIABLES = {
  "GIT_REVIEW_PROVENANCE, GIT_REVIEW_PRODUCER": "The defaults for `--provenance` and `--producer`.",
  "GH_TOKEN, GITHUB_TOKEN":
    "GitHub's token for `post` and `pull`. Without one, `gh auth token` is asked.",
  "GH_ENTERPRISE_TOKEN, GITHUB_ENTERPRISE_TOKEN, GH_HOST, GH_REPO": "As for `gh`.",
  GITHUB_API_URL: "Another address for GitHub's API.",
  "GITLAB_TOKEN, GITLAB_HOST, GITLAB_REPO": "As for `glab`, which is asked if there is no token.",
  "GITEA_TOKEN, GITEA_SERVER_URL":
    "The token for Gitea or Forgejo, and the server that it is for. Without one, `tea` is asked.",
  NO_COLOR: "Turns colour off, unless `--color` is given.",
  GIT_REVIEW_DEBUG: "Prints the stack trace of an error.",
};

/** The command reference in Markdown, without its title. It is also the source of the man page. */
export function manual(): string {
  const writingOnly = Object.fromEntries(
    Object.entries(WRITING).filter(([name]) => !(name in READING)),
  );
  const statuses = [...groupBy(Object.entries(EXIT_STATUS), ([, status]) => status)];
  const sections = [
    ["## Description", INTRODUCTION],
    ["## Common options", "Every command takes:", optionList(EVERYWHERE)],
    ["Commands that read a review take:", optionList(READING)],
    ["Commands that write to a review take those, and:", optionList(writingOnly)],
    ["Where a command names one of these, it means:", optionList(SHARED)],
    ...GROUPS.map(({ title, commands }) => [
      `## ${title}`,
      ...commands.filter(({ hidden }) => !hidden).flatMap(describe),
    ]),
    [
      "## Exit status",
      'With `--json`, a failure prints `{"error": {"code", "message", "hint", "issues"}}`. Success is 0.',
    ],
    [
      statuses
        .map(([status, codes]) => `- ${status}: ${codes.map(([code]) => `\`${code}\``).join(", ")}`)
        .join("\n"),
    ],
    ["## Configuration", list(Object.entries(SETTINGS))],
    ["## Environment", list(Object.entries(VARIABLES))],
  ];
  return `${sections.flat().join("\n\n")}\n`;
}

function describe(command: Command): string[] {
  const { name, summary, description, options, examples = [] } = command;
  const own = Object.entries(options).filter(
    ([key, option]) => option !== (WRITING as OptionTable)[key],
  );
  const shared = own.filter(([key, option]) => option === SHARED[key]);
  const also = shared.map(([key]) => `\`--${key}\``).join(", ");
  return [
    `### ${name}`,
    `\`${synopsis(command)}\`${also && `, with ${also}`}`,
    [`${summary}.`, description].filter(Boolean).join(" "),
    optionList(Object.fromEntries(own.filter((it) => !shared.includes(it)))),
    examples.length > 0 ? ["```sh", ...examples, "```"].join("\n") : "",
  ].filter(Boolean);
}

function optionList(options: OptionTable): string {
  const shown = Object.entries(options).filter(([, { hidden }]) => !hidden);
  return list(shown.map(([name, option]) => [flags(name, option), `${meaning(option)}.`]));
}

function list(items: [term: string, meaning: string][]): string {
  return items.map(([term, text]) => `- \`${term}\`: ${text}`).join("\n");
}

/** `docs/commands.md` */
export function referencePage(): string {
  return `<!-- Made from the commands by \`npm run reference\`. -->\n\n# Commands\n\n${manual()}`;
}
