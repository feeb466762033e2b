import * as z from "zod/mini";
import { SCHEMA } from "../core/review/view.ts";
import type { RepositoryOptions } from "../engine/options.ts";
import { Clone } from "../engine/sync/clone.ts";
import { followRemotes, outdatedRefspecs } from "../engine/sync/renamed-remotes.ts";
import { writeConfig } from "../io/git/config.ts";
import { type Hook, hookLines, inspectHook, installHook, removeHook } from "../io/git/hook.ts";
import { isJjWorkspace } from "../io/git/jj.ts";
import { type Repository, withRepository } from "../io/git/repository.ts";
import { fetchRefspec } from "../io/store/tips.ts";
import { checkOptions, Flag, REPOSITORY_OPTIONS } from "./arguments.ts";
import { Protected, setUpServer } from "./setup-server.ts";

export interface SetupOptions extends RepositoryOptions {
  /** Undoes the set-up. Reviews are kept. */
  remove?: boolean | undefined;
  /** Changes the hook even where it is tracked, or shared with other repositories. */
  force?: boolean | undefined;
  /** In a bare repository, installs the hook that enforces review, and nothing else. */
  server?: boolean | undefined;
}

const HookSetup = z.object({
  path: z.string(),
  /** Why changing the file would reach beyond this clone. */
  notOurs: z.nullable(z.enum(["tracked", "shared"])),
  /** It is in the work tree, where a hook manager may write it afresh. */
  managed: z.boolean(),
  outcome: z.enum(["installed", "unchanged", "removed", "skipped"]),
  /** The lines to add by hand, where the hook was skipped. */
  lines: z.optional(z.string()),
});
export type HookSetup = z.infer<typeof HookSetup>;

export const SetUp = z.object({
  schema: z.literal(SCHEMA),
  hook: HookSetup,
  remotes: z.array(z.object({ name: z.string(), changed: z.boolean() })),
  /** In a jj workspace no fetch brings reviews: only `sync` does. */
  jj: z.optional(z.literal(true)),
  /** On a server. */
  protected: z.optional(z.array(Protected)),
});
export type SetUp = z.infer<typeof SetUp>;

/** Installs the `post-rewrite` hook, and has each remote's reviews come with an ordinary fetch. */
export async function setUp(options: SetupOptions = {}): Promise<SetUp> {
  options = checkOptions(
    { ...REPOSITORY_OPTIONS, remove: Flag, force: Flag, server: Flag },
    options,
  );
  return withRepository(options, async (repo) => {
    if (options.server)
      return { schema: SCHEMA, remotes: [], ...(await setUpServer(repo, options)) };
    const hook = setUpHook(await inspectHook(repo), options);
    const clone = new Clone(repo);
    await followRemotes(clone);
    const remotes: SetUp["remotes"] = [];
    for (const name of repo.config.remotes) {
      const mended = outdatedRefspecs(repo.config, name).length > 0;
      remotes.push({ name, changed: (await setUpRemote(clone.repo, name, options)) || mended });
    }
    return { schema: SCHEMA, hook, remotes, ...(isJjWorkspace(repo) && { jj: true }) };
  });
}

function setUpHook({ installed, ...hook }: Hook, { remove, force }: SetupOptions): HookSetup {
  if (hook.notOurs && !force) {
    return installed === Boolean(remove)
      ? { ...hook, outcome: "skipped", lines: hookLines() }
      : { ...hook, outcome: "unchanged" };
  }
  if (remove) return { ...hook, outcome: removeHook(hook.path) ? "removed" : "unchanged" };
  if (!installed) installHook(hook.path);
  return { ...hook, outcome: installed ? "unchanged" : "installed" };
}

async function setUpRemote(
  repo: Repository,
  remote: string,
  { remove }: SetupOptions,
): Promise<boolean> {
  const [key, refspec] = [`remote.${remote}.fetch`, fetchRefspec(repo.config, remote)];
  // `jj git fetch` warns of a refspec that is not for branches, and ignores it.
  remove ||= isJjWorkspace(repo);
  if (repo.config.all(key).includes(refspec) !== remove) return false;
  await writeConfig(repo, ...(remove ? ["--fixed-value", "--unset-all"] : ["--add"]), key, refspec);
  return true;
}
