// A pull request on the real Gitea, reached through a relay that can spoil answers.
import { ApiServer } from "../forge/api-server.ts";
import { topicRepo } from "../sandbox.ts";
import { PASSWORD, startGitea, until } from "./process.ts";

let serial = 0;

export class Gitea extends ApiServer {
  real;
  /** `OWNER/NAME` */
  repository = `acme/shop${++serial}`;

  /** The same clone, logged in here. The relay's root has a path, and git talks to the server itself. */
  login(repo, name) {
    repo.sh(`git config review.forge gitea; git config review.forgeUrl ${this.url}/forge`);
    return repo.at(".", { GITEA_TOKEN: `token-of-${name}` });
  }

  async answer({ line, body, login }, url) {
    const answer = await fetch(this.real.url + url.pathname.replace(/^\/forge/, "") + url.search, {
      method: line.split(" ")[0],
      redirect: "manual",
      headers: {
        authorization: `Bearer ${this.real.tokens[login]}`,
        "content-type": "application/json",
        connection: "close",
      },
      ...(body && { body: JSON.stringify(body) }),
    });
    const passed = [...answer.headers].filter(([name]) =>
      ["link", "location", "x-total-count"].includes(name),
    );
    const relayed = (value) =>
      value.replaceAll(this.real.url, "").replaceAll("/api/v1", `${this.url}/forge/api/v1`);
    const headers = Object.fromEntries(passed.map(([name, value]) => [name, relayed(value)]));
    return { status: answer.status, headers, raw: await answer.text() };
  }

  /** Calls the API below the repository, as in `GET /pulls/1`. */
  call(login, route, body?) {
    return this.real.api(login, route.replace(" ", ` /repos/${this.repository}`), body);
  }

  /** The reviews that all can see, each with its comments. */
  async reviews() {
    const reviews = await this.call("stranger", "GET /pulls/1/reviews");
    for (const review of reviews)
      review.comments = await this.call("stranger", `GET /pulls/1/reviews/${review.id}/comments`);
    return reviews;
  }

  async inline() {
    return (await this.reviews()).flatMap(({ comments }) => comments).sort((a, b) => a.id - b.id);
  }

  general() {
    return this.call("stranger", "GET /issues/1/comments");
  }

  /** Waits until the pull request's own ref has followed a push. */
  caughtUp(repo) {
    const head = repo.sh("git rev-parse origin/topic").trim();
    return until(
      "the push",
      async () => (await this.call("acme", "GET /git/refs/pull/1/head"))[0].object.sha === head,
    );
  }

  /** Submits a form of the repository's pages, for what only a browser can do. */
  async submitForm(login, path, fields) {
    const cookies = new Map();
    const visit = async (page, form?) => {
      const answer = await fetch(this.real.url + page, {
        redirect: "manual",
        headers: { cookie: [...cookies].map((it) => it.join("=")).join("; "), connection: "close" },
        ...(form && {
          method: "POST",
          body: new URLSearchParams({ ...form, _csrf: cookies.get("_csrf") }),
        }),
      });
      for (const cookie of answer.headers.getSetCookie())
        cookies.set(...cookie.split(";")[0].split("="));
      await answer.text();
      if (answer.status >= 400) throw new Error(`${page}: ${answer.status}`);
    };
    await visit("/user/login", { user_name: login, password: PASSWORD });
    await visit("/user/settings");
    await visit(`/${this.repository}${path}`, fields);
  }
}

/** Publishes a branch `topic` as pull request 1 of `author`, and logs the clone in as `reviewer`. */
export async function withGiteaPullRequest(local = topicRepo()) {
  const real = await startGitea();
  const gitea = await Object.assign(new Gitea(), { real }).start();
  await real.api("acme", "POST /user/repos", { name: gitea.repository.split("/")[1] });
  for (const name of ["author", "reviewer", "second"])
    await gitea.call("acme", `PUT /collaborators/${name}`, { permission: "write" });
  const remote = `${real.url}/${gitea.repository}.git`;
  local.sh(`git config --global http.extraHeader 'Authorization: token ${real.tokens.author}'
    git config --global "url.${remote}.insteadOf" "file://$HOME/origin.git"
    git remote add origin ${remote}; git push -q -u origin main topic`);
  await until("the branches", () =>
    gitea
      .call("author", "POST /pulls", { base: "main", head: "topic", title: "Add a" })
      .catch(() => false),
  );
  return { gitea, repo: gitea.login(local, "reviewer") };
}
