import { parseAuthor } from "../../../../formats/text/author.ts";
import { command } from "../../command.ts";
import { READING, readOptions, WRITING } from "../../options.ts";

export const mcp = command({
  name: "mcp",
  summary: "Serve reviews to an MCP client, over standard input and output",
  description:
    "The client starts it in the repository. Whatever it writes is marked as an agent's.",
  examples: ["git -C path/to/repository review mcp"],
  options: { ...READING, author: WRITING.author },
  async run(args, console) {
    const { serve } = await import("../../../mcp/server.ts");
    const author = args.author === undefined ? undefined : parseAuthor(args.author);
    serve({ ...readOptions(args, console), author });
  },
});
