// Which server is asked, with which token, and by which way. Only servers of this test are ever reached.
import { readFileSync } from "node:fs";
import * as http from "node:http";
import * as https from "node:https";
import { connect } from "node:net";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { parseSelector } from "../../../lib/formats/forge/address.ts";
import { gitea } from "../../../lib/io/forge/gitea/provider.ts";
import { graphqlUrl } from "../../../lib/io/forge/github/endpoint.ts";
import { github } from "../../../lib/io/forge/github/provider.ts";
import { gitlab } from "../../../lib/io/forge/gitlab/provider.ts";
import { proxyFor } from "../../../lib/io/forge/network.ts";
import { Forges } from "../../../lib/io/forge/providers.ts";
import { forgeRemotes } from "../../../lib/io/forge/remotes.ts";
import { Config } from "../../../lib/io/git/config.ts";
import { listen } from "../../support/forge/api-server.ts";
import { failure, note, post, pull } from "../../support/forge/review.ts";
import { GitHub, withPullRequest } from "../../support/github/server.ts";
import { withMergeRequest } from "../../support/gitlab/server.ts";
import { findProgram, testIf } from "../../support/needs.ts";
import { emptyRepo } from "../../support/sandbox.ts";

async function remotesOf(settings, env = {}) {
  const config = new Config(
    Object.entries(settings).map(([key, value]) => ({ scope: "local", key, value })),
  );
  const clone = { config, env: { PATH: "/nowhere", ...env } };
  const remotes = await forgeRemotes(clone, new Forges(clone, config));
  return remotes.map(({ remote, host, repository }) => `${remote} ${host} ${repository}`);
}

/** A stand-in for a forge's own program, which is the only one of its name on PATH. */
const withProgram = (repo, name, script) =>
  repo
    .write(`../bin/${name}`, `#!/bin/sh\n${script}\n`, 0o755)
    .at(".", { PATH: `${repo.env.HOME}/bin:${repo.env.PATH}` });

test("a fork's upstream goes before its origin, and a known forge before other hosts", async () => {
  const order = async (urls, more = {}) => {
    const settings = Object.fromEntries(
      Object.entries(urls).map(([name, url]) => [`remote.${name}.url`, url]),
    );
    return (await remotesOf({ ...settings, ...more })).map((it) => it.split(" ")[0]);
  };
  assert.equal(
    await order({ origin: "git@github.com:fork/shop", upstream: "git@github.com:acme/shop" }),
    ["upstream", "origin"],
  );
  const urls = {
    origin: "git@git.example:acme/shop",
    lab: "git@gitlab.com:a/b/c",
    hub: "git@github.com:acme/shop",
    local: "../shop",
  };
  assert.equal(await order(urls), ["hub", "lab", "origin"]);
  assert.equal(await order(urls, { "review.forge": "gitlab" }), ["lab", "hub", "origin"]);
  assert.equal((await order(urls, { "review.forgeurl": "https://git.example/code" }))[0], "origin");
});

test("the longest insteadOf is applied, unless it leads to a mirror", async () => {
  const settings = {
    "remote.origin.url": "work:shop",
    "url.https://git.example/.insteadof": "work",
    "url.git@github.com:acme/.insteadof": "work:",
    "remote.other.url": "https://gitlab.com/acme/web/shop.git",
    "url.https://mirror.example/cache/.insteadof": "https://gitlab.com/",
  };
  assert.equal(await remotesOf(settings), [
    "origin github.com acme/shop",
    "other gitlab.com acme/web/shop",
  ]);
});

testIf(findProgram("ssh"), "ssh")("an alias of SSH stands for its host", async () => {
  const aliases =
    "Host github.com-work\n HostName github.com\nHost lab\n HostName git.example\nHost code.example\n HostName 192.0.2.1\n";
  const { cwd } = emptyRepo().write("ssh-config", aliases);
  const settings = {
    "core.sshcommand": `ssh -F ${cwd}/ssh-config`,
    "remote.a.url": "git@github.com-work:acme/shop",
    "remote.b.url": "ssh://lab:2222/acme/web/shop",
    "remote.c.url": "git@code.example:acme/shop",
  };
  assert.equal(await remotesOf(settings, { PATH: process.env.PATH }), [
    "a github.com acme/shop",
    "b git.example acme/web/shop",
    "c code.example acme/shop",
  ]);
});

test("a token of the environment is meant only for the host that is named for it", () => {
  const cases = [
    [github, null, {}, "https://api.github.com GH_TOKEN"],
    [github, "acme.ghe.com", {}, "https://api.acme.ghe.com GH_TOKEN"],
    [github, "git.example", {}, "https://git.example/api/v3 none"],
    [github, "github.com.example", {}, "https://github.com.example/api/v3 none"],
    [github, "git.example", { GH_HOST: "other.example" }, "https://git.example/api/v3 none"],
    [
      github,
      "git.example",
      { GH_HOST: "git.example" },
      "https://git.example/api/v3 GH_ENTERPRISE_TOKEN",
    ],
    [github, "alias", { GH_HOST: "git.example" }, "https://git.example/api/v3 GH_ENTERPRISE_TOKEN"],
    [
      github,
      "other.example",
      { GITHUB_API_URL: "https://git.example/api/v3/" },
      "https://git.example/api/v3 GH_ENTERPRISE_TOKEN",
    ],
    [gitlab, "gitlab.com", {}, "https://gitlab.com/api/v4 GITLAB_TOKEN"],
    [gitlab, "gitlab.com", { GITLAB_HOST: "git.example" }, "https://gitlab.com/api/v4 none"],
    [gitlab, "gitlab.example", {}, "https://gitlab.example/api/v4 none"],
    [
      gitlab,
      "git.example",
      { CI_API_V4_URL: "https://git.example/lab/api/v4" },
      "https://git.example/lab/api/v4 GITLAB_TOKEN",
    ],
    [gitea, "codeberg.org", {}, "https://codeberg.org/api/v1 none"],
    [
      gitea,
      "git.example",
      { GITHUB_API_URL: "https://git.example:3000/api/v1" },
      "https://git.example:3000/api/v1 GITEA_TOKEN",
    ],
  ];
  const endpoint = (provider, host, env) =>
    provider.endpoint({ host, guessedRoot: null, configuredRoot: null }, env);
  for (const [provider, host, env, expected] of cases) {
    const { api, tokenVariables } = endpoint(provider, host, env);
    assert.is(`${api} ${tokenVariables[0] ?? "none"}`, expected);
  }
  assert.is(
    graphqlUrl(endpoint(github, "git.example", {})).href,
    "https://git.example/api/graphql",
  );
  assert.throws(
    () => endpoint(github, null, { GITHUB_API_URL: "http://git.example" }),
    /not an https address/,
  );
  assert.throws(
    () => endpoint(github, "git.example", { GITHUB_API_URL: "https://api.github.com" }),
    /is on git.example/,
  );
});

test("a remote or a pasted address draws no token, and a login that is stored for its host is used", async () => {
  const { repo: named, gitlab: server } = await withMergeRequest();
  const other = await withMergeRequest();
  let repo = named.at(".", { GH_TOKEN: "token-of-reviewer", GITEA_TOKEN: "token-of-reviewer" });
  // Each program would offer the token of its environment for any host.
  const offers = { gh: "$GH_TOKEN", glab: "$GITLAB_TOKEN", tea: "password=$GITEA_TOKEN" };
  for (const [program, offer] of Object.entries(offers))
    repo = withProgram(repo, program, `echo "${offer}"`);
  const elsewhere = `${other.gitlab.url}/acme/web/shop/-/merge_requests/7`;
  assert.is(parseSelector(elsewhere).address.route, "merge_requests");
  assert.match(
    (await failure(pull(repo, { pr: elsewhere }))).hint,
    "name its server with `git config review.forgeUrl",
  );
  repo.sh(
    `git config --remove-section review; git remote set-url origin ${other.gitlab.url}/acme/shop.git`,
  );
  assert.match((await failure(pull(repo))).message, "there is no token for 127.0.0.1");
  repo.sh(`git config review.forgeUrl ${server.url}/gitlab`);
  assert.match((await failure(pull(repo))).hint, "git config review.forge KIND");
  assert.equal([server.requests, other.gitlab.requests], [[], []]);

  repo.sh(
    `git config review.forge gitlab; git remote set-url origin ${server.url}/gitlab/acme/web/shop.git`,
  );
  await pull(
    withProgram(
      repo,
      "glab",
      `test "$*" = "config get token --host ${server.url.slice(7)}" && echo token-of-second`,
    ).at(".", { GITLAB_TOKEN: "" }),
  );
  assert.is(server.requests[0].login, "second");
  repo.sh(
    `git config --remove-section review; git remote set-url origin ${server.url}/forge/acme/shop.git`,
  );
  withProgram(repo, "glab", "exit 1");
  await failure(
    pull(
      withProgram(
        repo,
        "tea",
        `grep -qx host=${server.url.slice(7)} && echo password=token-of-author`,
      ),
    ),
  );
  assert.equal(
    [server.requests.at(-1).login, server.requests.at(-1).line],
    ["author", "GET /forge/api/v1/repos/acme/shop/pulls"],
  );
});

test("a redirect takes no token to another server, and turns no write into a read", async () => {
  const { repo, github: server, pr } = await withPullRequest();
  const elsewhere = await GitHub.start(pr.origin);
  server.fail(/pulls\/7$/, {
    status: 302,
    headers: { location: `${elsewhere.url}/repos/acme/shop/pulls/7` },
  });
  assert.match((await failure(pull(repo))).message, `it redirects to ${elsewhere.url}`);
  await note(repo, undefined, "Why?");
  server.fail(/^POST/, {
    status: 301,
    headers: { location: "/repos/acme/shop/issues/7/comments" },
  });
  assert.match((await post(repo)).error.hint, "follows no redirect");
  assert.equal([elsewhere.requests, server.requests.at(-1).line.split(" ")[0]], [[], "POST"]);
});

test("the proxy is chosen as git chooses it", () => {
  const proxy = "http://proxy.example:3128/";
  const cases = [
    ["https://git.example", undefined, { HTTPS_PROXY: proxy }, proxy],
    ["https://git.example", undefined, { http_proxy: proxy }, undefined],
    ["https://git.example", "other.example:1", { https_proxy: proxy }, "http://other.example:1/"],
    ["https://git.example", "", { https_proxy: proxy }, undefined],
    ["https://api.git.example", proxy, { no_proxy: "a, .git.example" }, undefined],
    ["https://notgit.example", undefined, { all_proxy: proxy, NO_PROXY: "git.example" }, proxy],
    ["https://192.0.2.7", proxy, { no_proxy: "192.0.2.0/24" }, undefined],
    ["http://127.0.0.1:1", proxy, {}, undefined],
  ];
  for (const [url, setting, env, expected] of cases)
    assert.is(proxyFor(new URL(url), setting, env)?.href, expected, url);
  assert.throws(
    () => proxyFor(new URL("https://git.example"), "socks4://me:secret@proxy.example", {}),
    /'socks4:\/\/proxy.example' is no usable proxy/,
  );
});

testIf(findProgram("openssl"), "openssl")("git's proxy and certificates are used", async () => {
  const { repo: plain, github: server } = await withPullRequest();
  plain.sh(`openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=test \
    -addext subjectAltName=IP:127.0.0.1 -keyout ../key.pem -out ../cert.pem`);
  const [key, cert] = ["key", "cert"].map((name) => readFileSync(`${plain.env.HOME}/${name}.pem`));
  const port = await listen(https.createServer({ key, cert }, server.handler));
  const asked = [];
  const proxy = http.createServer(
    (request, response) => (asked.push(request.url), server.handler(request, response)),
  );
  proxy.on("connect", ({ url, headers }, socket) => {
    asked.push(`${url} ${atob(headers["proxy-authorization"].slice(6))} ${headers.authorization}`);
    const onward = connect(port, "127.0.0.1", () =>
      socket.write("HTTP/1.1 200 OK\r\n\r\n"),
    ).unref();
    for (const end of [socket, onward]) end.on("error", () => {});
    socket.pipe(onward).pipe(socket);
  });
  const proxyHost = `127.0.0.1:${await listen(proxy)}`;

  const repo = plain.at(".", { GITHUB_API_URL: `https://127.0.0.1:${port}` });
  assert.match((await failure(pull(repo))).hint, "http.sslCAInfo");
  assert.equal(server.requests, []);
  await pull(repo.at(".", { GIT_SSL_NO_VERIFY: "1" }));
  repo.sh(
    `git config http.https://127.0.0.1:${port}.sslCAInfo '~/cert.pem'; git config http.proxy http://me:secret@${proxyHost}`,
  );
  await pull(repo);
  assert.equal([...new Set(asked.splice(0))], [`127.0.0.1:${port} me:secret undefined`]);
  repo.sh("git config --unset http.proxy");
  await pull(plain.at(".", { http_proxy: proxyHost }));
  assert.match(asked[0], `${server.url}/repos/acme/shop/pulls`);
});

test.run();
