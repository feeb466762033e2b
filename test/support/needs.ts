import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "uvu";
import { packageFile } from "../../lib/io/package-files.ts";

export const PROJECT = packageFile();

/** Other tools' sample files and the labelled anchor sets, which lie beside a maintainer's checkout. */
export const SAMPLES = join(PROJECT, "../shared");

/** The path of a program on PATH, or undefined. */
export function findProgram(name) {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find((file) => existsSync(file));
}

/** `test` if `available`, else a stand-in that skips and says what is missing. */
export function testIf(available, missing) {
  if (available) return test;
  return (name, body) => {
    console.log(`skipped: ${name} (needs ${missing})`);
    test.skip(name, body);
  };
}

export const testWithSamples = testIf(existsSync(SAMPLES), "the sample files beside the checkout");
