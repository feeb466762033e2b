import * as z from "zod/mini";
import { ReviewError } from "../core/error.ts";
import { option, phrase } from "../core/text/phrase.ts";
import { readPolicy } from "../engine/gate/policy.ts";
import { protectedNames, warnOfUnprotected } from "../engine/gate/push.ts";
import type { RepositoryOptions } from "../engine/options.ts";
import { branchTip } from "../io/git/head.ts";
import { inspectHook, installHook, removeHook } from "../io/git/hook.ts";
import type { Repository } from "../io/git/repository.ts";

/** A protected branch or pattern. `policy` is null for one that names no branch yet. */
export const Protected = z.object({ branch: z.string(), policy: z.nullable(z.boolean()) });

/** Installs or removes the `pre-receive` hook of a bare repository. */
export async function setUpServer(
  repo: Repository,
  options: RepositoryOptions & { remove?: boolean | undefined; force?: boolean | undefined },
) {
  const { remove, force } = options;
  if (!repo.config.isTrue("core.bare")) {
    throw new ReviewError("usage", phrase`${option("server")} is for a bare repository`, {
      hint: "run it in the repository that people push to",
    });
  }
  const { installed, ...hook } = await inspectHook(repo, "pre-receive");
  if (hook.notOurs && !force) {
    const message = `core.hooksPath leads to ${hook.path}, which other repositories may share`;
    throw new ReviewError("invalid_input", message, {
      hint: phrase`unset it for this repository, or change that hook for all with ${option("force")}`,
    });
  }
  if (remove) {
    const outcome = removeHook(hook.path) ? "removed" : "unchanged";
    return { hook: { ...hook, outcome }, protected: undefined } as const;
  }
  const branches = await Promise.all(
    (await protectedNames(repo)).map(async (name) => {
      const tip = branchTip(repo, name);
      const policy = tip === null ? null : (await readPolicy(repo, { name, tip })) !== null;
      return { branch: name, policy };
    }),
  );
  await warnOfUnprotected(repo, options);
  // Written again even if it is there, as Node or this program may have moved.
  installHook(hook.path);
  const outcome = installed ? "unchanged" : "installed";
  return { hook: { ...hook, outcome }, protected: branches } as const;
}
