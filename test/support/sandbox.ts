import { execFile, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { PROJECT } from "./needs.ts";
import { WarmCli } from "./warm-cli.ts";

const ROOT = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "review-test-")));
process.on("exit", () => fs.rmSync(ROOT, { recursive: true, force: true, maxRetries: 3 }));

/** What decides how the program starts. The test files of one run share its compiled code. */
const START_UP = {
  PATH: [join(PROJECT, "bin"), dirname(process.execPath), process.env.PATH].join(delimiter),
  XDG_CACHE_HOME: process.env.TEST_CACHE ?? join(ROOT, "cache"),
};
const warmCli = new WarmCli(join(ROOT, "warm-cli"));

/** A directory in a sealed home: no setting or identity of the machine reaches it. */
export class Repo {
  cwd;
  env;

  constructor(cwd, env) {
    this.cwd = cwd;
    this.env = env;
  }

  /** For calling actions in process. */
  get options() {
    return { cwd: this.cwd, env: this.env };
  }

  /** The same sandbox, seen from another directory or with other variables. */
  at(path, env = {}) {
    return new Repo(join(this.cwd, path), { ...this.env, ...env });
  }

  run(line, input?) {
    const isPlain =
      input === undefined &&
      ["PATH", "XDG_CACHE_HOME", "NODE_OPTIONS"].every((name) => this.env[name] === START_UP[name]);
    const { status, stdout, stderr } = spawnSync(
      "sh",
      ["-ec", isPlain ? warmCli.wrap(line) : line],
      {
        ...this.options,
        input,
        encoding: "utf8",
        maxBuffer: 2 ** 28,
      },
    );
    return { status, stdout, stderr };
  }

  /** As `run`, without waiting. */
  start(line) {
    return new Promise<{ status: number; stdout: string; stderr: string }>((resolve) => {
      execFile(
        "sh",
        ["-ec", line],
        { ...this.options, maxBuffer: 2 ** 28 },
        (error, stdout, stderr) => {
          resolve({ status: error ? Number(error.code ?? 1) : 0, stdout, stderr });
        },
      ).stdin?.end();
    });
  }

  /** Both streams of a command line that must succeed. */
  sh(line, input?) {
    const { status, stdout } = this.run(`exec 2>&1\n${line}`, input);
    if (status !== 0) throw new Error(`\`${line}\` exited with ${status}:\n${stdout}`);
    return stdout;
  }

  /** What `git review ARGS --json` prints, whether it succeeds or not. */
  json(args, input?) {
    const { stdout, stderr } = this.run(
      `git review ${args} --json`,
      typeof input === "object" ? JSON.stringify(input) : input,
    );
    if (stdout === "") throw new Error(`git review ${args} printed no JSON:\n${stderr}`);
    return JSON.parse(stdout);
  }

  /** The exit status and error code of a command that must fail, as in `3 invalid_input`. */
  failure(args, input?) {
    const { status, stdout } = this.run(
      `git review ${args} --json`,
      typeof input === "object" ? JSON.stringify(input) : input,
    );
    return `${status} ${JSON.parse(stdout).error?.code}`;
  }

  /** Adds a note, and gives its id. */
  add(args, body = "Why?") {
    const written = this.json(`add ${args} -m '${body}'`);
    if (written.error) throw new Error(`git review add ${args}: ${written.error.message}`);
    return written.notes[0].id;
  }

  notes(args = "") {
    const shown = this.json(`show ${args}`);
    if (shown.error) throw new Error(`git review show ${args}: ${shown.error.message}`);
    return shown.notes;
  }

  /** Each note's state and place, as in `moved a.ts:23`. */
  places(args = "") {
    return this.notes(args).map(({ anchor }) => {
      if (!anchor) return "review";
      const { path, start, end } = anchor.current ?? {};
      const lines = start ? `:${start}${end === start ? "" : `-${end}`}` : "";
      return path
        ? `${anchor.state}${anchor.edited ? " edited" : ""} ${path}${lines}`
        : anchor.state;
    });
  }

  /** What a person would have seen, with each id replaced by `<1>`, `<2>` and so on. */
  transcript(...lines) {
    const text = lines.map((line) => {
      const { status, stdout } = this.run(`exec 2>&1\n${line}`);
      return `$ ${line}\n${stdout}${status === 0 ? "" : `[${status}]\n`}`;
    });
    const ids: string[] = [];
    const numbered = (id) =>
      `<${ids.includes(id.slice(0, 8)) ? ids.indexOf(id.slice(0, 8)) + 1 : ids.push(id.slice(0, 8))}>`;
    return text
      .join("")
      .replace(/\b[0-9a-f]{8,}\b/g, numbered)
      .replaceAll(this.env.HOME, "~");
  }

  refs() {
    return this.sh("git for-each-ref");
  }

  read(path) {
    return fs.readFileSync(join(this.cwd, path), "utf8");
  }

  write(path, content, mode?) {
    fs.mkdirSync(dirname(join(this.cwd, path)), { recursive: true });
    fs.writeFileSync(join(this.cwd, path), content, { mode });
    return this;
  }

  edit(path, change) {
    return this.write(path, change(this.read(path)));
  }

  /** Pushes a file's lines down. */
  prepend(path, count) {
    const stamp = this.read(path).length;
    return this.edit(
      path,
      (text) =>
        Array.from({ length: count }, (_, at) => `// header ${stamp}.${at}\n`).join("") + text,
    );
  }

  commit(message = "Change") {
    this.sh(`git add -A; git commit -q --allow-empty -m '${message}'`);
    return this;
  }

  /** Gives what the hook printed. */
  amend() {
    return this.sh("git add -A; git commit -q --amend --allow-empty --no-edit");
  }

  /** Gives this repository a bare `origin` that has all of its branches. */
  publish() {
    this.sh(
      "git init -q --bare -b main ../origin.git; git remote add origin ../origin.git; git push -q -u origin --all",
    );
    return this;
  }

  /** Another person's clone of `origin`. */
  clone(name, args = "-b topic") {
    this.sh(`git clone -q ${args} "file://$HOME/origin.git" "$HOME/${name}"`);
    return new Repo(join(this.env.HOME, name), { ...this.env, ...identity(name) });
  }
}

function identity(name) {
  const email = `${name.toLowerCase()}@example.com`;
  return {
    GIT_AUTHOR_NAME: name,
    GIT_AUTHOR_EMAIL: email,
    GIT_COMMITTER_NAME: name,
    GIT_COMMITTER_EMAIL: email,
  };
}

/** A fresh `git init`, on `main` unless `args` say otherwise. */
export function emptyRepo(args = "") {
  const home = fs.mkdtempSync(join(ROOT, "home-"));
  const env = {
    HOME: home,
    ...START_UP,
    TZ: "UTC",
    LC_ALL: "C.UTF-8",
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CONFIG_GLOBAL: join(home, "gitconfig"),
    GIT_CEILING_DIRECTORIES: ROOT,
    ...identity("Author"),
  };
  // Spares a process after each commit, fetch and push, which never finds work in so small a repository.
  const quiet = "[maintenance]\nauto = false\n[receive]\nautogc = false\n";
  new Repo(home, env).write("gitconfig", quiet).sh(`git init -q -b main ${args} repo`);
  return new Repo(join(home, "repo"), env);
}

const WORDS =
  "amber basalt cobalt dune ember fjord garnet harbor indigo jasper kelp lagoon marble nectar onyx pebble quartz reef slate".split(
    " ",
  );

/** Lines of code that resemble one another no more than real ones do. */
export function source(count = 40, seed = 0) {
  const word = (at) => WORDS[at % WORDS.length];
  return Array.from({ length: count }, (_, index) => {
    const at = index + 1 + seed * 1000;
    return `const ${word(at)}${at} = ${word(at * 7 + (at >> 4))}(${word(at * 3 + 5)}, ${at});\n`;
  }).join("");
}

/** A branch `topic` off `main`, with one commit that adds a 40-line `a.ts`. */
export function topicRepo(args = "") {
  const repo = emptyRepo(args).write("base.txt", source(20, 1)).commit("Base");
  repo.sh("git switch -q -c topic");
  return repo.write("a.ts", source()).commit("Add a");
}
