// The way to a forge's API: through the proxy, and with the certificates, that git uses for that server.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { BlockList, isIPv4 } from "node:net";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { Agent, type Dispatcher, ProxyAgent } from "undici";
import { unique } from "../../core/collections.ts";
import { ReviewError } from "../../core/error.ts";
import { isLoopback, withoutCredentials } from "../../formats/forge/address.ts";
import { askGit, type GitContext, records } from "../git/process.ts";
import type { Endpoint } from "./token.ts";

/** Git's `http.*` settings, by their last name in lower case. */
type Settings = ReadonlyMap<string, string>;

export async function dispatcherFor(
  context: GitContext,
  { root, api }: Endpoint,
  { repository, remote }: { repository: string; remote?: string },
): Promise<Dispatcher> {
  const target = new URL(api);
  const page = `${root}/${repository}`;
  const urls = target.origin === new URL(root).origin ? [page] : [api, page];
  const [settings, ofRemote] = await Promise.all([
    httpSettings(context, urls),
    remote === undefined ? null : askGit(context, ["config", "--get", `remote.${remote}.proxy`]),
  ]);
  const tls = target.protocol === "https:" ? tlsOptions(context, settings) : {};
  const proxy = proxyFor(target, ofRemote ?? settings.get("proxy"), context.env);
  if (!proxy) return new Agent({ connect: tls });
  const proxyCa = context.env.GIT_PROXY_SSL_CAINFO || settings.get("proxysslcainfo");
  return new ProxyAgent({
    uri: proxy.href,
    proxyTunnel: false,
    requestTls: tls,
    proxyTls: proxyCa ? { ca: readPem(context, proxyCa) } : {},
  });
}

/** What git has for the last address, and else for those before it. Git does the matching. */
async function httpSettings(context: GitContext, urls: string[]): Promise<Settings> {
  const answers = await Promise.all(
    urls.map((url) => askGit(context, ["config", "-z", "--get-urlmatch", "http", url])),
  );
  return new Map(
    answers
      .flatMap((answer) => records(answer ?? ""))
      .map((record) => {
        const [key = "", value = "true"] = record.split("\n");
        return [key.slice("http.".length), value];
      }),
  );
}

/** The proxy for an address, by the rules of git and curl. An empty setting turns the variables off. */
export function proxyFor(
  target: URL,
  setting: string | undefined,
  env: NodeJS.ProcessEnv,
): URL | null {
  const isSecure = target.protocol === "https:";
  const ofProtocol = isSecure ? env.https_proxy || env.HTTPS_PROXY : env.http_proxy;
  const text = setting ?? (ofProtocol || env.all_proxy || env.ALL_PROXY);
  if (!text || isExempt(target, env.no_proxy ?? env.NO_PROXY ?? "")) return null;
  const whole = text.includes("://") ? text.replace(/^socks5h:/, "socks5:") : `http://${text}`;
  if (!URL.canParse(whole) || !/^(https?|socks5):/.test(whole)) {
    throw new ReviewError(
      "forge_lookup_failed",
      `'${withoutCredentials(whole)}' is no usable proxy`,
      {
        hint: "http.proxy and https_proxy take an http://, https:// or socks5:// address",
      },
    );
  }
  const proxy = new URL(whole);
  // Plain http must not take the token off this machine, and another machine's loopback is not ours.
  return isLoopback(target) && !isLoopback(proxy) ? null : proxy;
}

function isExempt({ hostname, host }: URL, noProxy: string): boolean {
  return noProxy
    .toLowerCase()
    .split(/[\s,]+/)
    .some((entry) => {
      const [, network = "", bits] = /^([\d.]+)\/(\d|[12]\d|3[0-2])$/.exec(entry) ?? [];
      if (isIPv4(network) && isIPv4(hostname)) {
        const range = new BlockList();
        range.addSubnet(network, Number(bits));
        return range.check(hostname);
      }
      const domain = entry.replace(/^\*?\./, "");
      const names = [hostname, host, hostname.replace(/^\[|\]$/g, "")];
      return (
        entry === "*" || (domain !== "" && names.some((it) => `.${it}`.endsWith(`.${domain}`)))
      );
    });
}

function tlsOptions(context: GitContext, settings: Settings) {
  const { env } = context;
  const [file, folder, cert, key = cert] = ["CAINFO", "CAPATH", "CERT", "KEY"].map(
    (name) => env[`GIT_SSL_${name}`] || settings.get(`ssl${name.toLowerCase()}`) || undefined,
  );
  const ca = unique([file, folder]).flatMap((path) => (path ? readPem(context, path) : []));
  const isOff = /^(false|no|off|0|)$/i.test(settings.get("sslverify") ?? "true");
  return {
    ...(ca.length > 0 && { ca }),
    ...(cert && key && { cert: readPem(context, cert).join(), key: readPem(context, key).join() }),
    ...((isOff || env.GIT_SSL_NO_VERIFY !== undefined) && { rejectUnauthorized: false }),
  };
}

/** The text of a file, or of each file in a folder. */
function readPem({ cwd, env }: GitContext, setting: string): string[] {
  const path = resolve(
    cwd,
    setting.replace(/^~(?=\/)/, () => env.HOME ?? homedir()),
  );
  const isFile = (it: string) => statSync(it, { throwIfNoEntry: false })?.isFile();
  try {
    const files = isFile(path) ? [path] : readdirSync(path).map((name) => join(path, name));
    return files.filter(isFile).map((it) => readFileSync(it, "utf8"));
  } catch (cause) {
    throw new ReviewError("forge_lookup_failed", `the certificates in ${path} cannot be read`, {
      hint: "check git's http.ssl* settings and the GIT_SSL_* variables",
      cause,
    });
  }
}
