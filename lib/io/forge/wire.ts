// What the JSON of all forges has in common.
import * as z from "zod/mini";
import { LineNumber } from "../../core/anchor/anchor.ts";
import { type Hunk, ObjectId } from "../../core/changeset/changeset.ts";
import { ReviewError } from "../../core/error.ts";
import type { Author } from "../../core/review/event.ts";
import { hostnameOf } from "../../formats/forge/address.ts";
import { parsePatch } from "../../formats/patch/parse.ts";
import { ForgeError, isForgeFailure } from "./forge.ts";

/** A field that reads as null if it is faulty, so that one odd comment does not spoil the list. */
export const lenient = <Schema extends z.ZodMiniType>(schema: Schema) =>
  z.catch(z.nullish(schema), null);

export const text = z.nullish(z.string());
export const flag = lenient(z.boolean());
export const line = lenient(LineNumber);
export const time = lenient(z.iso.datetime({ offset: true }));
export const commit = lenient(ObjectId);

/** The pull request's page, for filling in the addresses of comments. */
export interface Page {
  host: string;
  url: string;
}

/** The number in a comment's id, which is a prefix for its kind and the forge's serial number. */
export const serialOf = (id: string) => id.replace(/^\D+/, "");

export function authorOf(login: string | null | undefined, host: string): Author {
  const name = login ?? "ghost";
  return { name, email: `${name}@users.noreply.${hostnameOf(host)}` };
}

export function timesOf(wire: {
  created_at?: string | null | undefined;
  updated_at?: string | null | undefined;
}) {
  const createdAt = wire.created_at ?? new Date().toISOString();
  return {
    createdAt,
    editedAt: wire.updated_at && wire.updated_at !== createdAt ? wire.updated_at : null,
  };
}

/** The hunks of a patch without a heading. Null if there are none that can be read. */
export function hunksIn(patch: string | null | undefined): Hunk[] | null {
  try {
    return patch ? (parsePatch(`--- a/file\n+++ b/file\n${patch}`).files[0]?.hunks ?? null) : null;
  } catch (error) {
    if (error instanceof ReviewError) return null;
    throw error;
  }
}

/** For `catch`: says in our own words what a 404 was about. */
export function notShown(host: string, what: string) {
  return (error: unknown): never => {
    if (!isForgeFailure(error, "missing")) throw error;
    throw new ForgeError("missing", false, `${host} shows no ${what}`, error.hint);
  };
}

/** For a forge that works out a pull request's diff only a while after a push. */
export function notCaughtUp(host: string): ForgeError {
  const message = `${host} has not yet worked out the diff of the pull request's head`;
  return new ForgeError("missing", false, message, "try again in a moment");
}
