import * as z from "zod/mini";

const On = z._default(z.boolean(), true);

/** The editor's `initializationOptions`. One that draws threads itself turns off what would be doubled. */
export const Settings = z.object({
  diagnostics: On,
  /** `past` shows only the threads of other reviews. */
  hover: z._default(z.union([z.boolean(), z.literal("past")]), true),
  codeActions: On,
  codeLens: On,
});
export type Settings = z.infer<typeof Settings>;
