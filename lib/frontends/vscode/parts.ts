import type { NewNotes } from "./new-notes.ts";
import type { Reviews } from "./reviews.ts";
import type { Server } from "./server.ts";
import type { Threads } from "./threads.ts";

/** What the commands work with. */
export interface Parts {
  server: Server;
  reviews: Reviews;
  threads: Threads;
  newNotes: NewNotes;
}
