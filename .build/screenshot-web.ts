// Makes docs/web.png from the real page. Needs Chromium.
import { join } from "node:path";
import { closeBrowser, withPage } from "../test/support/browser.ts";
import { PROJECT } from "../test/support/needs.ts";
import { shop } from "./shop.ts";

await withPage(shop(), async (page) => {
  await page.setViewportSize({ width: 1280, height: 980 });
  await page.getByText("The check does not pass").waitFor();
  await page.getByText("Apply suggestion").waitFor();
  await page.getByText("Loading…").first().waitFor({ state: "detached" });
  await page.screenshot({ path: join(PROJECT, "docs/web.png") });
});
await closeBrowser();
