// The file of `ssh-keygen -Y verify`, which alone decides what a line allows.
import { meaningfulLines, policyFault } from "./fault.ts";

const SIGNER =
  /^("[^"]*"|\S+)\s+(?:((?:[^\s"]|"[^"]*")+)\s+)?((?:ssh|ecdsa|sk)-\S+)\s+(AAAA[\w+/]+={0,2})(?:\s|$)/;
const OPTIONS = /^(?:(?:cert-authority|(?:namespaces|valid-after|valid-before)="[^"]*")(?:,|$))*$/i;

/** Fails on a line that names no usable key. `ssh-keygen` would pass over it without a word. */
export function checkSigners(file: string, content: string): void {
  const lines = meaningfulLines(content);
  if (lines.length === 0) throw policyFault(file, null, "it names no signer");
  for (const { line, text } of lines) {
    const fault = faultIn(text);
    if (fault) throw policyFault(file, line, fault);
  }
}

function faultIn(line: string): string | null {
  const [, , options = "", type, key] = SIGNER.exec(line) ?? [];
  if (!type || !key) return "expected an address and a key: ADDRESS TYPE BASE64";
  if (!OPTIONS.test(options))
    return `expected cert-authority, namespaces="…", valid-after="…" or valid-before="…", not ${options}`;
  const actual = typeOfKey(Buffer.from(key, "base64"));
  if (actual === null) return "this is not a whole public key; copy it again from its .pub file";
  return actual === type ? null : `the key is of type ${actual}, not ${type}`;
}

/** A public key is a row of fields, each after its length, and the first is its type. Null if this is none. */
function typeOfKey(key: Buffer): string | null {
  const fields: Buffer[] = [];
  let at = 0;
  while (at + 4 <= key.length) {
    const end = at + 4 + key.readUInt32BE(at);
    fields.push(key.subarray(at + 4, end));
    at = end;
  }
  const type = at === key.length && fields.length > 1 ? String(fields[0]) : "";
  return /^[\w@.-]+$/.test(type) ? type : null;
}

/** The addresses that have a line of their own. */
export function namedSigners(content: string): Set<string> {
  return new Set(
    meaningfulLines(content).flatMap(
      ({ text }) => SIGNER.exec(text)?.[1]?.replaceAll('"', "").split(",") ?? [],
    ),
  );
}
