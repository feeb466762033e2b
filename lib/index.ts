export { type AddOptions, addNote, addNotes } from "./actions/add.ts";
export { type Applied, type ApplyOptions, applySuggestions } from "./actions/apply.ts";
export { type Archived, type ArchiveOptions, archiveReviews } from "./actions/archive.ts";
export { checkFindings } from "./actions/check-findings.ts";
export { checkPush, type PushChecked } from "./actions/check-push.ts";
export { type Checked, type CheckOptions, checkReview } from "./actions/check.ts";
export { type Closed, closeReview } from "./actions/close.ts";
export {
  type CommitList,
  type CommitsOptions,
  type ListedCommit,
  listCommits,
} from "./actions/commits.ts";
export { type Completion, readCompletion, type Shell } from "./actions/completion.ts";
export type { CommitName, CommitView } from "./core/series/commit.ts";
export {
  type CodeOptions,
  type ManifestOptions,
  readCode,
  readManifest,
  readThreads,
  type ThreadOptions,
} from "./actions/context.ts";
export { decideNotes, type DecideOptions } from "./actions/decide.ts";
export { type Deleted, type DeleteOptions, deleteReview } from "./actions/delete.ts";
export {
  type DiffFile,
  type DiffOptions,
  diffReview,
  type ReviewDiff,
  reviewPatch,
} from "./actions/diff.ts";
export { diagnose, type Diagnosis } from "./actions/doctor.ts";
export { editNote, type NoteEdit } from "./actions/edit.ts";
export { exportReview, type Exported, type ExportOptions } from "./actions/export.ts";
export {
  importAppraise,
  type AppraiseImported,
  type AppraiseOptions,
} from "./actions/import-appraise.ts";
export { type Answer, answerNotes } from "./actions/answer.ts";
export type { ThreadWriteOptions } from "./engine/write/thread-guard.ts";
export {
  importFile,
  importReports,
  type Imported,
  type ImportOptions,
  type ReportFile,
} from "./actions/import.ts";
export {
  type ListedReview,
  type ListOptions,
  listReviews,
  type ReviewList,
} from "./actions/list.ts";
export { type LoggedEvent, type LoggedVersion, type ReviewLog, reviewLog } from "./actions/log.ts";
export { type Inbox, type InboxOptions, type InboxReview, readInbox } from "./actions/inbox.ts";
export { type RequestOptions, requestReview, type ReviewRequested } from "./actions/request.ts";
export { type BlameOptions, blameThreads } from "./actions/blame.ts";
export { type Searched, type SearchOptions, searchThreads } from "./actions/search.ts";
export type { PastThread, PastThreads } from "./core/team/past.ts";
export { type CheckedOut, type CheckoutOptions, checkoutReview } from "./actions/checkout.ts";
export { closeLanded, type LandedClosed } from "./actions/close-landed.ts";
export { moveNote } from "./actions/move.ts";
export { overrule, type Overruled, type OverruleOptions } from "./actions/overrule.ts";
export { postFindings, type PostFindingsOptions } from "./actions/post-findings.ts";
export { postReview, type PostOptions } from "./actions/post.ts";
export { pullReview, type PullOptions } from "./actions/pull.ts";
export { type Refreshed, type RefreshOptions, refreshReview } from "./actions/refresh.ts";
export { type ReplyOptions, replyToNote } from "./actions/reply.ts";
export { jsonSchema, listSchemas, type SchemaList } from "./actions/schema.ts";
export { type SetUp, setUp, type SetupOptions } from "./actions/setup.ts";
export { setUpVsCode, type VsCodeOptions, type VsCodeSetUp } from "./actions/setup-vscode.ts";
export { type ShowOptions, showReview } from "./actions/show.ts";
export { readSkill, type Skill } from "./actions/skill.ts";
export { startPullRequest, type StartPullRequestOptions } from "./actions/start-pull-request.ts";
export { type Started, type StartOptions, startReview } from "./actions/start.ts";
export { type ReviewStatus, reviewStatus } from "./actions/status.ts";
export type { ReadOptions, RepositoryOptions, WriteOptions } from "./engine/options.ts";
export type { ReaderOptions } from "./engine/options.ts";
export { withdrawComments, type Withdrawn } from "./actions/withdraw.ts";
export { type Synced, type SyncOptions, syncReviews } from "./actions/sync.ts";
export { giveVerdict, type VerdictGiven } from "./actions/verdict.ts";
export { markViewed, type Viewed, type ViewedOptions } from "./actions/viewed.ts";
export { type Waited, waitForReview, type WaitOptions } from "./actions/wait.ts";
export type { Anchor, AnchorState, Place, Placement } from "./core/anchor/anchor.ts";
export type { QuoteCandidate } from "./core/review/choose-lines.ts";
export type { ChangedFile, Changeset, Hunk, Side, Source } from "./core/changeset/changeset.ts";
export { type ErrorCode, type Issue, ReviewError } from "./core/error.ts";
export type {
  FindingsChecked,
  FindingsPosted,
  Posted,
  PostStep,
  Pulled,
} from "./core/forge/results.ts";
export type { Author, Decision, Kind, Provenance, Severity, Verdict } from "./core/review/event.ts";
export type { Batch, LocationInput, NoteInput } from "./core/review/note-input.ts";
export type { NoteEvent, Reply, Status, Version } from "./core/review/review.ts";
export type { VerdictView } from "./core/review/verdicts.ts";
export type {
  AnchorView,
  NotesWritten,
  NoteView,
  PlacePreview,
  ReviewView,
  Shown,
} from "./core/review/view.ts";
export { ContextTooLarge } from "./formats/context/budget.ts";
export type { CodeContext } from "./formats/context/code.ts";
export type { Manifest } from "./formats/context/manifest.ts";
export type { ThreadContext } from "./formats/context/threads.ts";
export type { ExportFormat, FileFormat } from "./formats/names.ts";

export { serveWeb, type WebOptions, type WebServer } from "./frontends/web/library.ts";
export { openLiveReview } from "./actions/live.ts";
export { browseFile, type Browsed, type BrowseOptions, browseReview } from "./actions/browse.ts";
export { type DraftSent, openDrafts, sendDraft, type SendOptions } from "./actions/drafts.ts";
export type { Draft, Seen } from "./core/review/draft.ts";
export type { LiveChange, LiveReview } from "./engine/live-review.ts";
export type { DraftFiles } from "./io/local/drafts.ts";
