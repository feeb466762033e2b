// What stays the same about a commit when it is amended, rebased or cherry-picked.

/** Each field is evidence that two commits are one, from the strongest to the weakest. */
export interface CommitIdentity {
  /** The `change-id` header, which jj and GitButler write. */
  header: string | null;
  /** Gerrit's `Change-Id` trailer. */
  trailer: string | null;
  /** The author's address, the author date and the subject. Commits made by a script may share all three. */
  authorship: string;
}

/** @param text a commit object, as git stores it */
export function commitIdentity(text: string): CommitIdentity {
  const end = text.indexOf("\n\n");
  const [headers, message] = end < 0 ? [text, ""] : [text.slice(0, end), text.slice(end + 2)];
  const [subject = "", ...paragraphs] = message.trim().split(/\n\s*\n/);
  const [, address = "", date = ""] = /^author .*<(.*)> (-?\d+)/m.exec(headers) ?? [];
  const trailers = [...(paragraphs.at(-1) ?? "").matchAll(/^Change-Id:[ \t]*(\S+)\s*$/gim)];
  return {
    header: /^change-id (\S+)$/m.exec(headers)?.[1] ?? null,
    trailer: trailers.at(-1)?.[1] ?? null,
    authorship: `${address.toLowerCase()} ${date} ${subject.replace(/\s+/g, " ")}`,
  };
}
