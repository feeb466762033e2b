import * as fs from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join, relative, sep } from "node:path";
import { writeFileAtomically } from "../atomic-file.ts";
import { packageFile } from "../package-files.ts";
import { isExecutable } from "../programs.ts";
import type { Config } from "./config.ts";
import { askGit, gitText } from "./process.ts";
import type { Repository } from "./repository.ts";

export type HookName = "post-rewrite" | "pre-receive";

const BLOCK = /^# >>> git review >>>\n[^]*?^# <<< git review <<<\n/m;
const SHELL_SHEBANG = /^#!.*[/ ](?:ba|da|k|z)?sh\b.*\n/;
const OUR_SHEBANG = "#!/bin/sh\n";
/** A hook that cannot take our lines moves here, under its own name, which hook managers go by. */
const ASIDE = "before-git-review";
const handOver = (path: string) =>
  `hook="$(dirname "$0")/${ASIDE}/${basename(path)}"\nif [ -x "$hook" ]; then exec "$hook" "$@"; fi\n`;

export interface Hook {
  /** The file that git runs. */
  path: string;
  installed: boolean;
  /** Why changing the file would reach beyond this clone, or null. */
  notOurs: "tracked" | "shared" | null;
  /** It is in the work tree, where a hook manager may write it afresh. */
  managed: boolean;
}

/**
 * The lines that make any shell script run our hook. A push over SSH has a bare PATH, so the server's hook is
 * told where Node and this program are.
 */
export function hookLines(name = "post-rewrite"): string {
  const folders = [packageFile("bin"), dirname(process.execPath)].join(delimiter);
  const lines = BLOCK.exec(fs.readFileSync(packageFile("hooks", name), "utf8"))?.[0] ?? "";
  return lines.replace(
    /^review_path=$/m,
    () => `review_path='${folders.replaceAll("'", "'\\''")}'`,
  );
}

export async function inspectHook(
  repo: Repository,
  name: HookName = "post-rewrite",
): Promise<Hook> {
  const folder = await gitText(repo, [
    "rev-parse",
    "--path-format=absolute",
    "--git-path",
    "hooks",
  ]);
  const path = join(folder, name);
  const installed =
    (name === "post-rewrite" && isConfigured(repo.config)) ||
    (isExecutable(path) &&
      (BLOCK.test(textOf(path)) || BLOCK.test(textOf(huskyHook(folder, name)))));
  const real = fs.existsSync(folder) ? fs.realpathSync(folder) : folder;
  if (isInside(repo.commonDir, real)) return { path, installed, notOurs: null, managed: false };
  if (repo.workTree === null || !isInside(repo.workTree, real))
    return { path, installed, notOurs: "shared", managed: false };
  const file = join(real, name);
  const [ignored, tracked] = await Promise.all([
    askGit(repo, ["check-ignore", "--", file]),
    gitText(repo, ["--literal-pathspecs", "ls-files", "--", real]),
  ]);
  return {
    path,
    installed,
    notOurs: ignored === null && tracked !== "" ? "tracked" : null,
    managed: true,
  };
}

/** Whether the hook is set up as newer versions of git allow, by a pair of settings: `hook.NAME.event` and `hook.NAME.command`. */
function isConfigured(config: Config): boolean {
  return [...config.bySubsection("hook", "command")].some(([name, command]) => {
    const events = config.all(`hook.${name}.event`);
    const isEnabled =
      config.get(`hook.${name}.enabled`) === undefined || config.isTrue(`hook.${name}.enabled`);
    // An empty value clears the events before it.
    return (
      isEnabled &&
      events.lastIndexOf("post-rewrite") > events.lastIndexOf("") &&
      /\b(review|rv) after-rewrite\b/.test(command)
    );
  });
}

/** Installs the hook. Our lines go into a shell script; any other hook is moved aside and run after them. */
export function installHook(path: string): void {
  const lines = Buffer.from(hookLines(basename(path))).toString("latin1");
  fs.mkdirSync(dirname(path), { recursive: true });
  const stats = fs.lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return replaceFile(path, OUR_SHEBANG + lines, 0o755);
  const text = textOf(path);
  if (stats.isFile() && BLOCK.test(text))
    return replaceFile(
      path,
      text.replace(BLOCK, () => lines),
      stats.mode | 0o100,
    );
  if (stats.isFile() && isExecutable(path) && SHELL_SHEBANG.test(text)) {
    return replaceFile(
      path,
      text.replace(SHELL_SHEBANG, (shebang) => shebang + lines),
      stats.mode,
    );
  }
  fs.mkdirSync(dirname(asidePath(path)), { recursive: true });
  moveHook(path, asidePath(path), (target) => `../${target}`);
  replaceFile(path, OUR_SHEBANG + lines + handOver(path), 0o755);
}

/** Leaves things as they were before `installHook`. False if our lines were not there. */
export function removeHook(path: string): boolean {
  const stats = fs.lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile() || !BLOCK.test(textOf(path))) return false;
  const rest = textOf(path).replace(BLOCK, "");
  if (rest !== OUR_SHEBANG && rest !== OUR_SHEBANG + handOver(path))
    replaceFile(path, rest, stats.mode);
  else {
    fs.rmSync(path);
    if (fs.lstatSync(asidePath(path), { throwIfNoEntry: false })) {
      moveHook(asidePath(path), path, (target) => target.slice("../".length));
      fs.rmdirSync(dirname(asidePath(path)));
    }
  }
  return true;
}

function asidePath(path: string): string {
  return join(dirname(path), ASIDE, basename(path));
}

/** The path of the user's own hook, which Husky's generated one runs from the folder above. */
function huskyHook(folder: string, name: HookName): string {
  return join(folder.endsWith(`${sep}_`) || folder.endsWith("/_") ? dirname(folder) : folder, name);
}

function moveHook(from: string, to: string, retarget: (relativeTarget: string) => string): void {
  const target = fs.lstatSync(from).isSymbolicLink() ? fs.readlinkSync(from) : null;
  if (target === null || isAbsolute(target)) return fs.renameSync(from, to);
  fs.rmSync(to, { force: true });
  fs.symlinkSync(retarget(target), to);
  fs.rmSync(from);
}

/** A file's bytes as Latin-1, which writes every byte back as it was. Empty if there is no file. */
function textOf(path: string): string {
  return fs.existsSync(path) ? fs.readFileSync(path, "latin1") : "";
}

function replaceFile(path: string, text: string, mode: number): void {
  writeFileAtomically(path, Buffer.from(text, "latin1"), { mode });
}

function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}
