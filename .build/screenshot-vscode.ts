// Makes docs/vscode.png from the real editor. Needs Chromium, and code-server in CODE_SERVER_PREFIX.
import { join } from "node:path";
import { closeBrowser } from "../test/support/browser.ts";
import { startVsCode } from "../test/support/code-server.ts";
import { PROJECT } from "../test/support/needs.ts";
import { shop } from "./shop.ts";

const repo = shop();
repo.sh("git review request-changes -m 'One defect'");
const code = await startVsCode(repo, {
  "window.title": "shop",
  "breadcrumbs.enabled": false,
  "editor.lightbulb.enabled": "off",
  "editor.occurrencesHighlight": "off",
  "editor.scrollBeyondLastLine": false,
});
const { page } = code;
await page.setViewportSize({ width: 1640, height: 1080 });
await code.open(repo.cwd);
await code.trust();
await page.locator(".statusbar").getByText("2 open threads").click();
await page.locator('.activitybar [aria-label^="Review"]').first().click();
await page.locator(".sidebar .monaco-list-row", { hasText: "cart.ts" }).click();
await page.locator(".review-widget .monaco-tokenized-source").waitFor();
await page.locator(".review-comment").first().hover();
await page.waitForTimeout(5000);
await page.screenshot({ path: join(PROJECT, "docs/vscode.png") });
await code.stop();
await closeBrowser();
