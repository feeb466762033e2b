// The URIs of the documents that are not on disk. Each says which work tree it belongs to.
import { Uri } from "vscode";
import type { Document } from "../lsp/client/protocol.ts";
import { OURS } from "./manifest.ts";

export type Virtual = Exclude<Document, { kind: "new" }>;

export function uriOf(root: string, document: Document): Uri {
  if (document.kind === "new") return Uri.parse(document.uri);
  const name = document.kind === "overview" ? "Review Overview" : document.path;
  // Below the root, the editor names it as it does the work tree's files.
  const { path } = Uri.joinPath(Uri.parse(root), name);
  return Uri.from({ scheme: OURS, path, query: JSON.stringify({ root, ...document }) });
}

export function virtualAt(uri: Uri): { root: string; document: Virtual } | null {
  if (uri.scheme !== OURS) return null;
  try {
    const { root, ...document } = JSON.parse(uri.query) as Virtual & { root: string };
    // A folder above it has the same query.
    return uriOf(root, document).path === uri.path ? { root, document } : null;
  } catch {
    return null;
  }
}
