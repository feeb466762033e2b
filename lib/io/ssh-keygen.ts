// Making and verifying SSH signatures. All cryptography is `ssh-keygen`'s.
import { spawn } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ReviewError } from "../core/error.ts";
import type { GitContext } from "./git/process.ts";
import { programPath } from "./programs.ts";

const VERIFIED_AT_ONCE = 8;

/** A key's file, or a public key whose private half an agent holds. */
export type SigningKey = { file: string } | { publicKey: string };

export interface Signer {
  key: SigningKey;
  /** `ssh-keygen`, or the path of a program that takes its arguments. */
  program: string;
  /** Whether a passphrase may be asked for on the terminal. */
  mayPrompt: boolean;
}

export interface Claim {
  principal: string;
  text: string;
  signature: string;
}

export function sign(
  context: GitContext,
  { key, program, mayPrompt }: Signer,
  namespace: string,
  text: string,
): Promise<string> {
  return withFiles(async (write) => {
    const keyArgs = "file" in key ? ["-f", key.file] : ["-U", "-f", write("key", key.publicKey)];
    const file = write("text", text);
    const args = ["-Y", "sign", "-q", "-n", namespace, ...keyArgs, file];
    const { ok, stderr } = await run(context, program, args, mayPrompt ? "terminal" : "nothing");
    if (ok && existsSync(`${file}.sig`)) return readFileSync(`${file}.sig`, "utf8");
    const reason = stderr.trim().split(/\r?\n/).at(-1) || "it was cancelled";
    throw new ReviewError("signing_failed", `signing failed, so nothing was written: ${reason}`, {
      hint: "check the key, or add it to your agent with `ssh-add`",
    });
  });
}

/** For each claim, whether its signature is of its text, by a key that `signers` gives its principal. */
export function verify(
  context: GitContext,
  signers: string,
  namespace: string,
  claims: readonly Claim[],
): Promise<boolean[]> {
  return withFiles(async (write) => {
    const common = ["-Y", "verify", "-n", namespace, "-f", write("signers", signers)];
    const results = claims.map(() => false);
    const queue = claims.entries();
    const work = async () => {
      for (const [at, { principal, text, signature }] of queue) {
        if (!/^[^\0]{1,1000}$/.test(principal)) continue;
        const args = [...common, "-I", principal, "-s", write(`${at}.sig`, signature)];
        results[at] = (
          await run(context, programPath("ssh-keygen", context.env), args, { text })
        ).ok;
      }
    };
    await Promise.all(Array.from({ length: VERIFIED_AT_ONCE }, work));
    return results;
  });
}

async function withFiles<Result>(
  use: (write: (name: string, content: string) => string) => Promise<Result>,
): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), "git-review-"));
  try {
    return await use((name, content) => {
      writeFileSync(join(folder, name), content);
      return join(folder, name);
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function run(
  { cwd, env }: GitContext,
  program: string,
  args: string[],
  input: "terminal" | "nothing" | { text: string },
): Promise<{ ok: boolean; stderr: string }> {
  return new Promise((resolve, reject) => {
    const stdin = input === "terminal" && process.stdin.isTTY ? "inherit" : "pipe";
    // In a session of its own it has no terminal to ask on.
    const detached = input === "nothing" && process.platform !== "win32";
    const child = spawn(program, args, { cwd, env, detached, stdio: [stdin, "ignore", "pipe"] });
    let stderr = "";
    child.stderr?.on("data", (chunk: Buffer) => (stderr += chunk.toString()));
    child.stdin?.on("error", () => {}).end(typeof input === "object" ? input.text : undefined);
    child.on("close", (status) => resolve({ ok: status === 0, stderr }));
    child.on("error", (cause) =>
      reject(
        new ReviewError("signing_failed", "signatures need ssh-keygen, which could not be run", {
          hint: "install OpenSSH 8.2 or later, and check gpg.ssh.program if it is set",
          cause,
        }),
      ),
    );
  });
}
