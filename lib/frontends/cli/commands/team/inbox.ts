import { parseAuthor } from "../../../../formats/text/author.ts";
import { command } from "../../command.ts";
import { READER } from "../rounds/reader.ts";
import { withIndexOptions } from "./indexing.ts";

export const inbox = command({
  name: "inbox",
  summary: "See which reviews await you",
  description:
    "The open reviews that you have a part in, first those where it is your turn. It reads this clone, so `sync` first.",
  options: { author: READER.author },
  async run(args, console) {
    const [{ readInbox }, { drawInbox }] = await Promise.all([
      import("../../../../actions/inbox.ts"),
      import("../../views/inbox.ts"),
    ]);
    const author = args.author === undefined ? undefined : parseAuthor(args.author);
    const found = await withIndexOptions(console, (options) => readInbox({ ...options, author }));
    await console.page(found, drawInbox);
  },
});
