import * as z from "zod/mini";
import { blameThreads } from "../../actions/blame.ts";
import { searchThreads } from "../../actions/search.ts";
import { Status } from "../../core/review/review.ts";
import { PastContext, pastPage } from "../../formats/context/past.ts";
import { Count, DEFAULT_BYTES, described, MAX_BYTES, optional, tool } from "./tool.ts";

/** No thread takes fewer bytes, so no more matches than this allows need a place. */
const LEAST_THREAD_BYTES = 400;

const PAGED = { offset: optional(Count, "The last answer's `next`."), ...MAX_BYTES };

const blame = tool({
  name: "blame",
  title: "Past threads on code",
  description: "What all reviews said of today's code. Ask before you reopen an argument.",
  input: z.strictObject({ location: described(z.string(), "PATH[:LINE[-END]]"), ...PAGED }),
  output: PastContext,
  async run({ location, offset = 0, maxBytes = DEFAULT_BYTES }, call) {
    const { notes } = await blameThreads(location, { ...call, fromRoot: true });
    return pastPage(notes.slice(offset), { total: notes.length, offset, maxBytes });
  },
});

const search = tool({
  name: "search",
  title: "Search all reviews",
  description: "Finds the threads that have a text, in any case.",
  input: z.strictObject({
    text: z.string(),
    by: optional(z.string(), "Who said it."),
    path: optional(z.string(), "A file or folder."),
    status: optional(Status, "Only these."),
    ...PAGED,
  }),
  output: PastContext,
  async run({ text, by, path, status, offset = 0, maxBytes = DEFAULT_BYTES }, call) {
    const limit = Math.ceil(maxBytes / LEAST_THREAD_BYTES);
    const query = { by, path, status: status && [status], fromRoot: true, offset, limit };
    const { notes, total } = await searchThreads(text, { ...call, ...query });
    return pastPage(notes, { total, offset, maxBytes });
  },
});

export const MEMORY_TOOLS = [blame, search];
