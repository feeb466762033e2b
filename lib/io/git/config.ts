import { setTimeout as sleep } from "node:timers/promises";
import { ReviewError } from "../../core/error.ts";
import { complaint, type GitContext, records, runGit, tryGit } from "./process.ts";

/** Git does not wait for another writer of its config file, so we try for about a second. */
const WRITE_ATTEMPTS = 20;
const WRITE_PAUSE_MS = 50;

export interface Setting {
  scope: string;
  key: string;
  value: string;
}

/** Git's settings as they were when read. Keys are as git prints them: section and name in lower case. */
export class Config {
  readonly settings: Setting[];
  readonly remotes: string[];
  readonly #last: Map<string, Setting>;

  constructor(settings: Setting[]) {
    this.settings = settings;
    this.#last = new Map(settings.map((setting) => [setting.key, setting]));
    this.remotes = [...this.bySubsection("remote", "url").keys()];
  }

  static async read(context: GitContext): Promise<Config> {
    const fields = records(await runGit(context, ["config", "--list", "--show-scope", "-z"]));
    const settings: Setting[] = [];
    for (let at = 0; at < fields.length; at += 2) {
      const [key = "", ...value] = (fields[at + 1] ?? "").split("\n");
      settings.push({
        scope: fields[at] ?? "",
        key,
        value: value.length > 0 ? value.join("\n") : "true",
      });
    }
    return new Config(settings);
  }

  setting(key: string): Setting | undefined {
    return this.#last.get(key);
  }

  get(key: string): string | undefined {
    return this.setting(key)?.value;
  }

  all(key: string): string[] {
    return this.settings.filter((setting) => setting.key === key).map(({ value }) => value);
  }

  isTrue(key: string): boolean {
    return /^(true|yes|on|[1-9]\d*)$/i.test(this.get(key) ?? "");
  }

  /** The value of `<section>.*.<name>` for each subsection that sets it. */
  bySubsection(section: string, name: string): Map<string, string> {
    const [prefix, suffix] = [`${section}.`, `.${name}`];
    const found = this.settings.filter(
      ({ key }) =>
        key.startsWith(prefix) &&
        key.endsWith(suffix) &&
        key.length > prefix.length + suffix.length,
    );
    return new Map(
      found.map(({ key, value }) => [key.slice(prefix.length, -suffix.length), value]),
    );
  }
}

/** Runs `git config --local` with `args`. Unsetting what is not set is no failure. */
export async function writeConfig(context: GitContext, ...args: string[]): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    const { status, stderr } = await tryGit(context, ["config", "--local", ...args], {
      env: { LC_ALL: "C" },
    });
    if (status === 0 || (status === 5 && args.includes("--unset-all"))) return;
    const locked = stderr.includes("File exists");
    if (!locked || attempt === WRITE_ATTEMPTS) {
      throw new ReviewError(
        "write_failed",
        `git's config could not be written: ${complaint(stderr)}`,
        {
          hint: locked
            ? "if no other git is running, remove config.lock from the repository's git directory"
            : "check that the repository is writable and the disk is not full",
        },
      );
    }
    await sleep(WRITE_PAUSE_MS);
  }
}
