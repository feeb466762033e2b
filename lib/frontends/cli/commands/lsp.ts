import { parseAuthor } from "../../../formats/text/author.ts";
import { command } from "../command.ts";
import { WRITING } from "../options.ts";

const { review, author, sign } = WRITING;

export const lsp = command({
  name: "lsp",
  summary: "Serve reviews to an editor, as a language server",
  description:
    "The editor starts it, and talks to it over standard input and output. Each open thread of the checked-out branch is a diagnostic at its code, which follows unsaved typing. Hover shows the thread, and code actions add a note, reply, resolve, reopen and apply a suggestion.",
  options: {
    stdio: { type: "boolean", hidden: true, describe: "What some editors pass to every server" },
    review,
    author,
    sign,
  },
  async run(args) {
    const { serve } = await import("../../lsp/server.ts");
    serve({
      review: args.review,
      author: args.author === undefined ? undefined : parseAuthor(args.author),
      sign: args.sign,
    });
  },
});
