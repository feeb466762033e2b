import { ReviewError } from "../../core/error.ts";
import type { Author } from "../../core/review/event.ts";
import { option, phrase } from "../../core/text/phrase.ts";
import { tryGit } from "./process.ts";
import type { Repository } from "./repository.ts";

/** Who git would name as a commit's author, or null if it would refuse to commit. */
export async function findIdentity(repo: Repository): Promise<Author | null> {
  const configured = (field: "name" | "email") =>
    repo.env[`GIT_AUTHOR_${field.toUpperCase()}`] ??
    repo.config.get(`author.${field}`) ??
    repo.config.get(`user.${field}`);
  const [name, email] = [configured("name")?.trim(), configured("email")?.trim()];
  if (name && email) return { name, email };
  const { stdout } = await tryGit(repo, ["var", "GIT_AUTHOR_IDENT"]);
  const [, guessedName, guessedEmail = ""] = /^(.*) <(.*)>/.exec(stdout.toString()) ?? [];
  return guessedName ? { name: guessedName, email: guessedEmail } : null;
}

export async function requireIdentity(repo: Repository): Promise<Author> {
  const identity = await findIdentity(repo);
  if (identity) return identity;
  throw new ReviewError("no_identity", "git does not know who you are", {
    hint: phrase`set user.name and user.email with \`git config\`, or pass ${option("author", '"Name <email>"')}`,
  });
}
