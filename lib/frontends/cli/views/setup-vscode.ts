import type { VsCodeSetUp } from "../../../actions/setup-vscode.ts";
import { safeLine } from "../../terminal/text.ts";

export function drawVsCodeSetup({ editor, outcome, others }: VsCodeSetUp): string[] {
  const done = {
    installed: `Installed the extension with ${editor}; reload any window that is open`,
    removed: `Removed the extension with ${editor}`,
    unchanged: `The extension is not installed in ${editor}`,
  };
  const more = others.map((name) => `${name} is here too: choose it with --editor ${name}`);
  return [done[outcome], ...more].map(safeLine);
}
