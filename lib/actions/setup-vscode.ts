import { resolve } from "node:path";
import * as z from "zod/mini";
import { ReviewError } from "../core/error.ts";
import { SCHEMA } from "../core/review/view.ts";
import { option, phrase } from "../core/text/phrase.ts";
import type { RepositoryOptions } from "../engine/options.ts";
import { packageFile } from "../io/package-files.ts";
import { isExecutable } from "../io/programs.ts";
import { EDITOR_NAMES, findEditor, runEditor } from "../io/vscode/editors.ts";
import { EXTENSION_ID, VSIX } from "../io/vscode/identity.ts";
import { writeProgramRecord } from "../io/vscode/program-record.ts";
import { checkOptions, Flag, REPOSITORY_OPTIONS } from "./arguments.ts";

export interface VsCodeOptions extends RepositoryOptions {
  /** The editor's command, by name or path. By default the first that is found of VS Code and its kin. */
  editor?: string | undefined;
  /** Uninstalls the extension. */
  remove?: boolean | undefined;
}

export const VsCodeSetUp = z.object({
  schema: z.literal(SCHEMA),
  /** The path of the editor's command. */
  editor: z.string(),
  outcome: z.enum(["installed", "removed", "unchanged"]),
  /** The extension's file, to install by hand elsewhere. */
  vsix: z.string(),
  /** The names of the other editors that were found, and left alone. */
  others: z.array(z.string()),
});
export type VsCodeSetUp = z.infer<typeof VsCodeSetUp>;

/** Installs the extension that this package carries, and tells it where this program is. It needs no repository. */
export async function setUpVsCode(options: VsCodeOptions = {}): Promise<VsCodeSetUp> {
  options = checkOptions({ ...REPOSITORY_OPTIONS, editor: z.string(), remove: Flag }, options);
  const { env = process.env, remove } = options;
  const vsix = packageFile("dist", VSIX);
  // First, so that an extension that has to be installed by hand finds the program too.
  if (!remove)
    writeProgramRecord(env, { node: process.execPath, script: packageFile("bin", "git-review") });
  const [editor, ...others] = chooseEditors(options, vsix);
  const run = async (...args: string[]) => {
    const { ok, output } = await runEditor(editor.path, args, env);
    if (ok) return output;
    throw new ReviewError("write_failed", `${editor.path} ${args[0]} failed: ${output}`, {
      hint: byHand(vsix, remove),
    });
  };
  const isInstalled = async () =>
    (await run("--list-extensions")).split(/\s+/).includes(EXTENSION_ID);
  const result = { schema: SCHEMA, editor: editor.path, vsix } as const;
  const rest = { others: others.map(({ name }) => name) };
  if (remove && !(await isInstalled())) return { ...result, outcome: "unchanged", ...rest };
  // Without --force an editor keeps another build of the same version.
  const output = await (remove
    ? run("--uninstall-extension", EXTENSION_ID)
    : run("--install-extension", vsix, "--force"));
  // Some editors exit with 0 after a failure.
  if ((await isInstalled()) === Boolean(remove)) {
    const verb = remove ? "remove" : "install";
    throw new ReviewError(
      "write_failed",
      `${editor.path} did not ${verb} the extension: ${output}`,
      {
        hint: byHand(vsix, remove),
      },
    );
  }
  return { ...result, outcome: remove ? "removed" : "installed", ...rest };
}

interface Editor {
  name: string;
  path: string;
}

function chooseEditors(options: VsCodeOptions, vsix: string): [Editor, ...Editor[]] {
  const { editor, cwd = ".", env = process.env, remove } = options;
  const pathOf = (name: string) =>
    /[/\\]/.test(name) ? [resolve(cwd, name)].find(isExecutable) : findEditor(name, env);
  const names = editor === undefined ? EDITOR_NAMES : [editor];
  const [first, ...others] = names.flatMap((name) => {
    const path = pathOf(name);
    return path ? { name, path } : [];
  });
  if (first) return [first, ...others];
  throw new ReviewError(
    "invalid_input",
    editor === undefined
      ? `found no editor's command on PATH: looked for ${names.join(", ")}`
      : `there is no program '${editor}'`,
    { hint: phrase`name it with ${option("editor", "PATH")}, or ${byHand(vsix, remove)}` },
  );
}

function byHand(vsix: string, remove = false): string {
  return remove
    ? 'uninstall "git review" in the editor\'s list of extensions'
    : `run "Extensions: Install from VSIX..." in the editor, and choose ${vsix}`;
}
