import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { digest } from "../../core/digest.ts";
import { ReviewError } from "../../core/error.ts";
import { SIGNATURE_NAMESPACE, signedText } from "../../core/gate/signature.ts";
import type { Repository } from "../../io/git/repository.ts";
import { programPath } from "../../io/programs.ts";
import { sign, type Signer, type SigningKey } from "../../io/ssh-keygen.ts";
import { usualGate } from "../gate/gate.ts";
import { warn, type WriteOptions } from "../options.ts";
import type { Transaction } from "./transaction.ts";

/** The most lines under one signature, which keeps its event within the limits. */
const MOST_LINES = 5000;

const KEY_HINT = "name your SSH key with `git config review.signingKey ~/.ssh/id_ed25519`";

/**
 * Adds a signature of the events that the write composed in its speaker's name.
 * Unless `sign` asks for it, a write that only records the code is left alone, as the hook's and `sync`'s are.
 */
export async function signWrite(transaction: Transaction, options: WriteOptions): Promise<void> {
  const { open } = transaction;
  const always = options.sign === true;
  const own = [...transaction.composed];
  const onlyRecords = own.every(
    ({ event }) => event?.type === "version" || event?.type === "describe",
  );
  if (own.length === 0 || (onlyRecords && !always)) return;
  const signer = signerOf(open.repo);
  for (let start = 0; start < own.length; start += MOST_LINES) {
    const lines = own.slice(start, start + MOST_LINES).map(({ line }) => digest(line));
    const signature = await sign(
      open.repo,
      signer,
      SIGNATURE_NAMESPACE,
      signedText(open.id, lines),
    );
    transaction.append({ type: "signature", review: open.id, lines, signature });
  }
  if (always || own.some(({ event }) => event?.type === "verdict"))
    await warnIfUnlisted(transaction, options);
}

/** Warns if the policy will not accept the signature that was just made. */
async function warnIfUnlisted({ open, entries }: Transaction, options: WriteOptions) {
  const [event, { signatures }] = [entries.at(-1)?.event, await usualGate(open.repo)];
  if (event?.type !== "signature" || !signatures || (await signatures.accepts(event, open.id)))
    return;
  warn(
    options,
    `the policy's signers do not list this key for ${event.author.email}, so the signature does not count`,
  );
}

function signerOf(repo: Repository): Signer {
  const { config, env, held } = repo;
  const gitsKey = config.get("gpg.format") === "ssh" ? config.get("user.signingkey") : undefined;
  const key = config.get("review.signingkey") || gitsKey;
  if (!key) {
    const message = "there is no key to sign with, so nothing was written";
    throw new ReviewError("signing_failed", message, { hint: KEY_HINT });
  }
  const program = config.get("gpg.ssh.program") ?? "ssh-keygen";
  return {
    key: keyOf(repo, key),
    program: /[/\\]/.test(program) ? pathOf(repo, program) : programPath(program, env),
    // A live review's front end has the terminal, or none.
    mayPrompt: !held,
  };
}

/** The forms of git's `user.signingKey`: a file, or a public key with or without `key::`. */
function keyOf(repo: Repository, setting: string): SigningKey {
  if (/^(key::|ssh-\S+ )/.test(setting)) return { publicKey: setting.replace(/^key::/, "") };
  const file = pathOf(repo, setting);
  if (existsSync(file)) return { file };
  const message = `the signing key ${file} does not exist, so nothing was written`;
  throw new ReviewError("signing_failed", message, { hint: KEY_HINT });
}

function pathOf({ cwd, env }: Repository, path: string): string {
  return path.startsWith("~/") ? join(env.HOME ?? homedir(), path.slice(2)) : resolve(cwd, path);
}
