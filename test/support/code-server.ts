// VS Code as code-server serves it, in a sealed home, on loopback.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { delimiter, join } from "node:path";
import { newPage } from "./browser.ts";
import { findProgram, testIf } from "./needs.ts";

const PREFIX = process.env.CODE_SERVER_PREFIX;
export const testInVsCode = testIf(
  PREFIX && findProgram("chromium"),
  "Chromium, and code-server's conda prefix in CODE_SERVER_PREFIX",
);

const SETTINGS = {
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "remote.autoForwardPorts": false,
  "extensions.autoCheckUpdates": false,
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.reduceMotion": "on",
  "chat.disableAIFeatures": true,
  "security.workspace.trust.startupPrompt": "never",
  "comments.openView": "never",
  "editor.minimap.enabled": false,
  "editor.quickSuggestions": { other: "off" },
  "editor.autoClosingBrackets": "never",
  "files.autoSave": "off",
  "files.hotExit": "off",
  "git.enabled": false,
  "window.dialogStyle": "custom",
  "typescript.validate.enable": false,
  "js/ts.validate.enabled": false,
  "diffEditor.useInlineViewWhenSpaceIsLimited": false,
};

/**
 * Installs the extension with `setup --vscode`, and starts the editor with a PATH that has git alone: neither
 * this program nor Node.
 */
export async function startVsCode(repo, settings = {}) {
  const home = repo.env.HOME;
  const command = `"${PREFIX}/bin/node" "${PREFIX}/share/code-server/out/node/entry.js"`;
  const env = { ...repo.env, EXTENSIONS_GALLERY: "{}" };
  const sealed = repo.at("..", { ...env, PATH: `${home}/editor${delimiter}${env.PATH}` });
  // conda's own launcher would keep the extensions in its prefix.
  sealed
    .write("editor/code-server", `#!/bin/sh\nexec ${command} "$@"\n`, 0o755)
    .write(
      ".local/share/code-server/User/settings.json",
      JSON.stringify({ ...SETTINGS, ...settings }),
    )
    .sh(`mkdir only-git; ln -s "${findProgram("git")}" only-git`);
  sealed.sh("git review setup --vscode --editor code-server");

  const args = [
    "--auth=none",
    "--bind-addr=127.0.0.1:0",
    "--disable-telemetry",
    "--disable-update-check",
    "--disable-proxy",
  ];
  const child = spawn(join(home, "editor/code-server"), args, {
    cwd: home,
    env: { ...env, PATH: join(home, "only-git") },
    stdio: ["ignore", "pipe", "ignore"],
    // A group of its own, so that its helpers end with it.
    detached: true,
  });
  const kill = () =>
    child.exitCode === null && child.signalCode === null && process.kill(-child.pid!, "SIGKILL");
  process.prependListener("exit", kill);
  const url = await new Promise<string>((resolve, reject) => {
    let said = "";
    child.once("exit", () => reject(new Error(`code-server has ended:\n${said}`)));
    child.stdout.on("data", (data) => {
      const [address] = /http:\/\/127\.0\.0\.1:\d+/.exec((said += data)) ?? [];
      if (address) resolve(address);
    });
  });

  const { page } = await newPage();
  page.setDefaultTimeout(180_000);
  return {
    page,
    /** Opens a folder or a workspace file, which is not trusted yet. */
    async open(path) {
      const kind = path.endsWith(".code-workspace") ? "workspace" : "folder";
      await page.goto(`${url}/?${kind}=${encodeURIComponent(path)}`);
      await page.locator(".statusbar", { hasText: "Restricted Mode" }).waitFor();
    },
    async trust() {
      await page.locator(".statusbar").getByText("Restricted Mode").click();
      await page
        .locator(".workspace-trust-editor .monaco-button", { hasText: /^Trust\b(?! Parent)/ })
        .first()
        .click();
      await page.locator(".statusbar").getByText("Restricted Mode").waitFor({ state: "detached" });
      // It is a dialog in newer versions, and a tab in older ones.
      const frame = page.locator('.monaco-modal-editor-block, .tab[aria-label^="Workspace Trust"]');
      await frame.locator(".codicon-close").first().click();
    },
    /** Runs a command of the palette, or without the `>` opens a file. */
    async quickOpen(text) {
      await page.keyboard.press("F1");
      await page.locator(".quick-input-box input").fill(text);
      const name = text.replace(/^>/, "").split("/").at(-1);
      await page.locator(".quick-input-list .monaco-list-row", { hasText: name }).first().click();
    },
    async stop() {
      await page.close();
      if (kill()) await once(child, "exit");
    },
  };
}
