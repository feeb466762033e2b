// A real Gitea on loopback, offline, with a database of its own. It ends with the process that started it.
import { execFileSync, spawn } from "node:child_process";
import * as fs from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { once } from "../../../lib/core/memoize.ts";
import { listen } from "../forge/api-server.ts";
import { findProgram, testIf } from "../needs.ts";

const PROGRAM = process.env.GITEA_PROGRAM ?? findProgram("gitea");
export const testWithGitea = testIf(PROGRAM, "gitea");

export const PASSWORD = "only-for-tests";
const NOBODY = 65_534;

const settings = (home, port) => `
WORK_PATH = ${home}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = MEMORY
SQLITE_TIMEOUT = 30000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[cron]
ENABLED = false
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[queue]
TYPE = channel
[log]
LEVEL = Error
`;

/** Waits for something that Gitea does in the background. */
export async function until(what, holds) {
  for (const end = Date.now() + 180_000; !(await holds()); await sleep(100))
    if (Date.now() > end) throw new Error(`Gitea: waited in vain for ${what}`);
}

/** The server's address, a token for each account, and a way to call its API. */
export const startGitea = once(async () => {
  const home = fs.mkdtempSync(join(tmpdir(), "review-gitea-"));
  const probe = createServer();
  const port = await listen(probe);
  probe.close();
  const [program, config] = [join(home, "gitea"), join(home, "app.ini")];
  fs.writeFileSync(config, settings(home, port));
  // It refuses to run as root, and `nobody` may not be able to reach the program where it is.
  const ids = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (ids.uid) {
    fs.copyFileSync(PROGRAM, program, fs.constants.COPYFILE_FICLONE);
    for (const path of [home, config]) fs.chownSync(path, NOBODY, NOBODY);
  } else fs.symlinkSync(PROGRAM, program);
  const options = {
    ...ids,
    cwd: home,
    env: { HOME: home, PATH: process.env.PATH, USER: ids.uid ? "nobody" : process.env.USER },
  };
  const run = (line) => execFileSync(program, ["-c", config, ...line.split(" ")], options);
  run("migrate");
  run(
    `admin user create --admin --username acme --password ${PASSWORD} --email acme@example.com --must-change-password=false`,
  );
  const server = spawn(program, ["-c", config, "web"], { ...options, stdio: "ignore" });
  server.unref();
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));
  process.on("exit", () => {
    server.kill("SIGKILL");
    fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  });

  const url = `http://127.0.0.1:${port}`;
  await until("its start", () =>
    fetch(`${url}/api/healthz`).then(
      ({ ok }) => ok,
      () => false,
    ),
  );
  const tokens = {};
  const api = async (login, route, body?) => {
    const [method, path] = route.split(" ");
    const authorization = tokens[login]
      ? `token ${tokens[login]}`
      : `Basic ${btoa(`${login}:${PASSWORD}`)}`;
    const headers = { authorization, "content-type": "application/json", connection: "close" };
    const answer = await fetch(`${url}/api/v1${path}`, {
      method,
      headers,
      ...(body && { body: JSON.stringify(body) }),
    });
    const text = await answer.text();
    if (!answer.ok) throw new Error(`${route}: ${answer.status} ${text}`);
    return text && JSON.parse(text);
  };
  const tokenFor = async (login, scopes) =>
    (await api(login, `POST /users/${login}/tokens`, { name: scopes[0], scopes })).sha1;
  tokens.acme = await tokenFor("acme", ["all"]);
  for (const username of ["author", "reviewer", "second", "stranger"]) {
    await api("acme", "POST /admin/users", {
      username,
      email: `${username}@example.com`,
      password: PASSWORD,
      must_change_password: false,
    });
    if (username === "second")
      tokens.reader = await tokenFor(username, ["read:repository", "read:issue"]);
    tokens[username] = await tokenFor(username, ["write:repository", "write:issue", "read:user"]);
  }
  return { url, tokens, api };
});
