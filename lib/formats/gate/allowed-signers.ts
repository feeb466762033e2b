// The file of `ssh-keygen -Y verify`, which alone decides what a line allows.
import { meaningfulLines, policyFault } from "./fault.ts";

const SIGNER =
  /^("[^"]*"|\S+)\s+(?:(?:[^\s"]|"[^"]*")+\s+)?(?:ssh|ecdsa|sk)-\S+\s+AAAA[\w+/]+={0,2}(?:\s|$)/;

/** Fails on a line that names no key. `ssh-keygen` would pass over it without a word. */
export function checkSigners(file: string, content: string): void {
  const lines = meaningfulLines(content);
  if (lines.length === 0) throw policyFault(file, null, "it names no signer");
  const faulty = lines.find(({ text }) => !SIGNER.test(text));
  if (faulty)
    throw policyFault(file, faulty.line, "expected an address and a key: ADDRESS TYPE BASE64");
}

/** The addresses that have a line of their own. */
export function namedSigners(content: string): Set<string> {
  return new Set(
    meaningfulLines(content).flatMap(
      ({ text }) => SIGNER.exec(text)?.[1]?.replaceAll('"', "").split(",") ?? [],
    ),
  );
}
