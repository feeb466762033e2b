import { test } from "uvu";
import * as assert from "uvu/assert";
import { spawn } from "node:child_process";
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { request } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { digest } from "../../../lib/core/digest.ts";
import { greeting } from "../../../lib/frontends/web/protocol.ts";
import { CALLS } from "../../../lib/frontends/web/server/calls.ts";
import { addNote, serveWeb, showReview } from "../../../lib/index.ts";
import { PROJECT, testIf } from "../../support/needs.ts";
import { topicRepo } from "../../support/sandbox.ts";

const repo = topicRepo()
  .write(".gitignore", "secret.env\n")
  .write("page.html", "<script>alert(1)</script>\n")
  .write("picture.svg", "<svg onload='alert(1)'/>\0")
  .commit()
  .write("secret.env", "PASSWORD=1\n");
const server = await serveWeb(repo.options);

function send(url, path, { method = "POST", body = {} as unknown, headers = {} } = {}) {
  const options = { method, path, headers: { "Content-Type": "application/json", ...headers } };
  return new Promise<{ status; headers; text; json }>((resolve, reject) => {
    const sent = request(new URL(url).origin, { ...options, agent: false }, (response) => {
      let text = "";
      response.on("data", (it) => (text += it));
      response.on("end", () => {
        const { statusCode: status, headers } = response;
        const json = headers["content-type"]?.includes("json") && JSON.parse(text);
        resolve({ status, headers, text, json });
      });
    });
    sent.on("error", reject).end(method === "POST" ? JSON.stringify(body) : undefined);
  });
}

const redeem = (url) => send(url, "/session", { body: { ticket: url.split("#ticket=")[1] } });
const token = (await redeem(server.url)).json.result;
const authorized = { Authorization: `Bearer ${token}` };
const call = (name, body, headers = {}) =>
  send(server.url, `/api/${name}`, { body, headers: { ...authorized, ...headers } });

const scope = { review: "topic" };
const target = { type: "note", place: null, seen: { fingerprint: null, blob: null } };
const note = { ...scope, draft: { target, text: "Hello", severity: "note", kind: "comment" } };
const noteCount = async () => (await showReview(repo.options)).notes.length;

test.after(() => server.close());

test("the address is on loopback, opens the branch's review, and has its ticket in the fragment", () => {
  assert.match(server.url, /^http:\/\/127\.0\.0\.1:\d+\/review\/topic#ticket=[\w-]{43}$/);
});

testIf(existsSync("/proc/net/tcp"), "Linux")("the socket is bound to 127.0.0.1 alone", async () => {
  const port = Number(new URL(server.url).port);
  const hex = port.toString(16).toUpperCase().padStart(4, "0");
  const listening = repo
    .sh(`cat /proc/net/tcp* | grep -E ':${hex} 0+:0000 0A'`)
    .match(/\w+(?=:\w{4} 0+:)/g);
  assert.equal(listening, ["0100007F"]);
  await once(connect(port, "127.0.0.1").end().resume(), "close");
});

test("a ticket works once, and is no token", async () => {
  const url = server.newAddress();
  const asToken = { Authorization: `Bearer ${url.split("=")[1]}` };
  assert.is((await call("clone", {}, asToken)).status, 401);
  assert.equal([(await redeem(url)).status, (await redeem(url)).status], [200, 401]);
});

test("every call needs the token in the Authorization header, the events too", async () => {
  for (const headers of [{}, { Authorization: "Bearer wrong" }, { Cookie: `token=${token}` }]) {
    for (const name of Object.keys(CALLS))
      assert.is(
        (await send(server.url, `/api/${name}?token=${token}`, { headers })).status,
        401,
        name,
      );
    assert.is((await send(server.url, "/api/events", { method: "GET", headers })).status, 401);
  }
});

test("another Host or Origin is refused, token or not, and no answer has a CORS header or a cookie", async () => {
  const { port, origin } = new URL(server.url);
  const foreign = [
    { Host: `localhost:${port}` },
    { Host: `example.com:${port}` },
    { Host: "127.0.0.1" },
    ...["null", "http://example.com", "http://127.0.0.1", `${origin}.example.com`].map(
      (Origin) => ({ Origin }),
    ),
  ];
  const answers = [await call("clone", {}, { Origin: origin })];
  for (const headers of foreign) {
    answers.push(await call("send", note, headers));
    for (const method of ["GET", "OPTIONS"])
      answers.push(await send(server.url, "/", { method, headers }));
  }
  assert.equal(
    answers.map((it) => it.status),
    [200, ...Array(foreign.length * 3).fill(403)],
  );
  for (const { headers } of answers)
    assert.not.match(Object.keys(headers).join(), /access-control|cookie/);
  assert.is(await noteCount(), 0);
});

test("only a POST of JSON writes", async () => {
  for (const method of ["GET", "PUT", "DELETE"])
    assert.is((await send(server.url, "/api/send", { method, headers: authorized })).status, 404);
  for (const type of ["text/plain", "application/x-www-form-urlencoded", "multipart/form-data"])
    assert.is((await call("send", note, { "Content-Type": type })).status, 415);
  assert.is(await noteCount(), 0);
  assert.is((await call("send", note)).status, 200);
  assert.is(await noteCount(), 1);
});

test("no file of the repository is served as a page, and the page may load nothing from elsewhere", async () => {
  for (const path of [
    "/page.html",
    "/picture.svg",
    "/../package.json",
    "/%2e%2e/cli.cjs",
    "/.git/config",
  ])
    assert.ok([400, 404].includes((await send(server.url, path, { method: "GET" })).status), path);
  const { text, headers } = await send(server.url, "/review/page.html", { method: "GET" });
  assert.not.match(text, "alert");
  assert.match(headers["content-security-policy"], /^default-src 'none'.*frame-ancestors 'none'$/);
  const { codeKey } = (await call("review", { scope })).json.result;
  const svg = await call("file", { scope, codeKey, path: "picture.svg", whole: true });
  assert.is(svg.json.result.images, null);
});

test("a request names no free path, no option and no remote", async () => {
  const { codeKey } = (await call("review", { scope })).json.result;
  for (const path of [
    "secret.env",
    "base.txt",
    "../gitconfig",
    join(repo.cwd, "a.ts"),
    ".git/config",
  ]) {
    const { json } = await call("file", { scope, codeKey, path, whole: true });
    assert.match(json.error.code, /^(location_not_found|invalid_input)$/, path);
  }
  for (const extra of [{ cwd: "/" }, { env: {} }, { remote: "ext::true" }])
    assert.is((await call("sync", { dryRun: true, ...extra })).json.error.code, "invalid_input");
  assert.is(
    (await call("review", { scope: { review: "--output=x" } })).json.error.code,
    "review_not_found",
  );
});

test("hunks are those of the code that the page was told of, though it has changed since", async () => {
  const { codeKey } = (await call("review", { scope })).json.result;
  repo.prepend("a.ts", 2);
  const { hunks } = (await call("file", { scope, codeKey, path: "a.ts", whole: false })).json
    .result;
  assert.is(hunks[0].lines.length, 40);
  const unknown = await call("file", { scope, codeKey: "gone", path: "a.ts", whole: false });
  assert.is(unknown.json.error.code, "revision_conflict");
});

test("a thread is sent again only if it has changed, or the earlier answer is forgotten", async () => {
  const read = async (after?) => (await call("review", { scope, after })).json.result;
  const { notes } = await addNote({ body: "Old" }, repo.options);
  const { threadsKey } = await read();
  await addNote({ body: "New" }, repo.options);
  const said = async () => (await read(threadsKey)).notes.slice(-2).map((it) => it.body ?? it);
  assert.equal(await said(), [notes[0].id, "New"]);
  assert.equal(await said(), ["Old", "New"]);
});

test("the server proves that it knows a token, and stores none", async () => {
  const { json } = await send(server.url, "/greeting", { body: { nonce: "n" } });
  const text = greeting(new URL(server.url).host, "n");
  assert.ok(json.result.includes(createHmac("sha256", digest(token)).update(text).digest("hex")));
  assert.not.match(repo.sh("cat .git/review-web-*"), token);
});

test("a port that is in use is refused if it was named, and passed over if it was only the last", async () => {
  const port = Number(new URL(server.url).port);
  const error = await serveWeb({ ...repo.options, port }).catch((it) => it);
  assert.is(error.message, `port ${port} is in use`);
  const other = await serveWeb(repo.options);
  await other.close();
  assert.is.not(new URL(other.url).port, `${port}`);
});

test("the inbox can leave out closed reviews, and archived ones that are not the reader's", async () => {
  const own = topicRepo();
  own.sh(`git review start; git review close; git switch -q -c landed; echo x >x; git add x
    git commit -qm X; git review start; git branch -f main landed; git review archive --yes
    git switch -q -c next; git commit -q --allow-empty -m Next; git review start`);
  const listed = async (input, author?) => {
    const { reviews } = await CALLS.inbox.run(input, { options: { ...own.options, author } });
    return reviews.map(({ source }) => String(source.branch)).sort();
  };
  const other = { name: "Other", email: "other@example.com" };
  assert.equal(await listed({ onlyCurrent: true }, other), ["next"]);
  assert.equal(await listed({ onlyCurrent: true }), ["landed", "next"]);
  assert.equal(await listed({}, other), ["landed", "next", "topic"]);
});

test("the command prints an address, gives the browser another, and on the default branch opens the inbox", async () => {
  const main = topicRepo().write(
    "../browser",
    '#!/bin/sh\necho "$1" > "$HOME/new"; mv "$HOME/new" "$HOME/opened"\n',
    0o755,
  );
  main.sh("git switch -q main");
  const env = { ...main.env, BROWSER: join(main.cwd, "../browser") };
  const child = spawn(join(PROJECT, "bin/git-review"), ["web", "--json"], { cwd: main.cwd, env });
  try {
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    const nextUrl = async () => JSON.parse((await lines.next()).value).url;
    const url = await nextUrl();
    assert.is(new URL(url).pathname, "/");
    while (!existsSync(join(main.cwd, "../opened"))) await sleep(50);
    for (const address of [main.read("../opened").trim(), url])
      assert.is((await redeem(address)).status, 200);
    assert.is((await redeem(await nextUrl())).status, 200);
  } finally {
    child.kill();
  }
  assert.equal(await once(child, "exit"), [0, null]);
});

test.run();
