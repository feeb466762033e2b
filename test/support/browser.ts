import { chromium } from "playwright-core";
import { serveWeb } from "../../lib/index.ts";
import { findProgram, testIf } from "./needs.ts";

const executablePath = findProgram("chromium");
export const testInBrowser = testIf(executablePath, "Chromium");

let browser;

/** A page in a browser profile of its own. An error or a breach of the page's policy is put in `faults`. */
export async function newPage() {
  const args = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  browser ??= await chromium.launch({ executablePath, args });
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  page.setDefaultTimeout(60_000);
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (it) => /Content Security Policy/.test(it.text()) && faults.push(it.text()));
  return { page, faults };
}

export async function closeBrowser() {
  await browser?.close();
}

/** Serves the repository in process, and opens its page. */
export async function withPage(repo, use) {
  const server = await serveWeb(repo.options);
  const { page, faults } = await newPage();
  try {
    await page.goto(server.url);
    await use(page, server);
    if (faults.length > 0) throw new Error(faults.join("\n"));
  } finally {
    await page.close();
    await server.close();
  }
}

export const button = (within, name) => within.getByRole("button", { name, exact: true });
