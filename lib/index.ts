export { type AddOptions, addNote, addNotes } from "./actions/add.ts";
export { type Closed, closeReview } from "./actions/close.ts";
export { decideNotes, type DecideOptions } from "./actions/decide.ts";
export { type Deleted, type DeleteOptions, deleteReview } from "./actions/delete.ts";
export { diagnose, type Diagnosis } from "./actions/doctor.ts";
export { editNote, type NoteEdit } from "./actions/edit.ts";
export {
  type ListedReview,
  type ListOptions,
  listReviews,
  type ReviewList,
} from "./actions/list.ts";
export { type LoggedEvent, type ReviewLog, reviewLog } from "./actions/log.ts";
export { moveNote } from "./actions/move.ts";
export { type Refreshed, type RefreshOptions, refreshReview } from "./actions/refresh.ts";
export { type ReplyOptions, replyToNote } from "./actions/reply.ts";
export { type SetUp, setUp, type SetupOptions } from "./actions/setup.ts";
export { type ShowOptions, showReview } from "./actions/show.ts";
export { type Started, type StartOptions, startReview } from "./actions/start.ts";
export { type ReviewStatus, reviewStatus } from "./actions/status.ts";
export type { ReadOptions, RepositoryOptions, WriteOptions } from "./actions/steps/options.ts";
export { type Synced, type SyncOptions, syncReviews } from "./actions/sync.ts";
export type { Anchor, AnchorState, Place, Placement } from "./core/anchor/anchor.ts";
export type { ChangedFile, Changeset, Hunk, Side, Source } from "./core/changeset/changeset.ts";
export { type ErrorCode, type Issue, ReviewError } from "./core/error.ts";
export type { Author, Decision, Kind, Provenance, Severity } from "./core/review/event.ts";
export type { Batch, LocationInput, NoteInput } from "./core/review/note-input.ts";
export type { NoteEvent, Reply, Status, Version } from "./core/review/review.ts";
export type { AnchorView, NotesWritten, NoteView, ReviewView, Shown } from "./core/review/view.ts";
