import { ReviewError } from "../../../core/error.ts";
import { command } from "../command.ts";

export const setup = command({
  name: "setup",
  summary: "Install the post-rewrite hook, and fetch reviews with every git fetch",
  description: "A hook that is already there keeps running.",
  options: {
    remove: { type: "boolean", describe: "Undo the set-up; reviews are kept" },
    force: { type: "boolean", describe: "Change a tracked or shared hook too" },
    server: {
      type: "boolean",
      describe: "In a bare repository, install the hook that enforces review on protected branches",
    },
    vscode: { type: "boolean", describe: "Install the VS Code extension, and nothing else" },
    editor: {
      type: "string",
      value: "PROGRAM",
      describe: "With --vscode: the editor's command, such as codium",
    },
  },
  async run({ remove, force, server, vscode, editor }, console) {
    if (vscode ? server : editor !== undefined) {
      throw new ReviewError(
        "usage",
        vscode ? "--vscode is not for a server" : "--editor needs --vscode",
        {
          hint: "to install the extension, run `git review setup --vscode [--editor PROGRAM]`",
        },
      );
    }
    if (vscode) {
      const [{ setUpVsCode }, { drawVsCodeSetup }] = await Promise.all([
        import("../../../actions/setup-vscode.ts"),
        import("../views/setup-vscode.ts"),
      ]);
      const result = await setUpVsCode({ ...console.actionOptions, editor, remove });
      return console.print(result, drawVsCodeSetup);
    }
    const [{ setUp }, { drawServerSetup, drawSetup }] = await Promise.all([
      import("../../../actions/setup.ts"),
      import("../views/setup.ts"),
    ]);
    console.print(await setUp({ ...console.actionOptions, remove, force, server }), (result) =>
      (server ? drawServerSetup : drawSetup)(result, Boolean(remove)),
    );
  },
});
