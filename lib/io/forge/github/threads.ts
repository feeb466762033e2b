// Whether a thread is resolved, which only GraphQL tells or sets.
import * as z from "zod/mini";
import type { PullRequest } from "../../../core/forge/model.ts";
import type { Answer, Client } from "../client.ts";
import { complaintIn } from "../failure.ts";
import { meaning } from "../forge.ts";
import { graphqlUrl } from "./endpoint.ts";
import { User } from "./wire.ts";

const THREADS = `query ($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      reviewThreads(first: 100, after: $after) {
        pageInfo { hasNextPage endCursor }
        nodes { id isResolved resolvedBy { login } comments(first: 1) { nodes { id fullDatabaseId } } }
      }
    }
  }
}`;

const Thread = z.object({
  id: z.string(),
  isResolved: z.boolean(),
  resolvedBy: z.nullish(User),
  comments: z.object({
    nodes: z.array(z.nullable(z.object({ id: z.string(), fullDatabaseId: z.nullish(z.string()) }))),
  }),
});

const ThreadPage = z.object({
  repository: z.object({
    pullRequest: z.object({
      reviewThreads: z.object({
        pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.nullish(z.string()) }),
        nodes: z.array(z.nullable(Thread)),
      }),
    }),
  }),
});

export async function listThreads(client: Client, { repository, number }: PullRequest) {
  const [owner, name] = repository.split("/");
  const threads: z.infer<typeof Thread>[] = [];
  for (let after: string | null = null; ;) {
    const variables = { owner, name, number, after };
    const page: z.infer<typeof ThreadPage> = await graphql(client, ThreadPage, THREADS, variables);
    const { nodes, pageInfo } = page.repository.pullRequest.reviewThreads;
    threads.push(...nodes.filter((node) => node !== null));
    if (!pageInfo.hasNextPage || !pageInfo.endCursor) return threads;
    after = pageInfo.endCursor;
  }
}

export async function resolveThread(client: Client, threadId: string, resolved: boolean) {
  const mutation = `mutation ($threadId: ID!) {
    ${resolved ? "resolve" : "unresolve"}ReviewThread(input: { threadId: $threadId }) { thread { id isResolved } }
  }`;
  const hint = `resolving takes write access to the repository, and in a workflow's or an app's token the permission "contents: write"`;
  await graphql(client, z.object({}), mutation, { threadId }).catch(
    meaning([403], "blocked", hint),
  );
}

async function graphql<Schema extends z.ZodMiniType>(
  client: Client,
  schema: Schema,
  query: string,
  variables: object,
) {
  const writing = !query.startsWith("query");
  const url = graphqlUrl(client.endpoint);
  const answer = await client.send({
    method: "POST",
    url,
    fields: { query, variables },
    writing,
    statusOf,
  });
  return client.parse(schema, (answer.data as { data?: unknown } | undefined)?.data, writing);
}

const Errors = z.object({ errors: z.array(z.object({ type: z.optional(z.string()) })) });

/** The status that an answer stands for, as a failed call comes with 200 too. */
function statusOf({ data }: Answer): number {
  const [error] = Errors.safeParse(data).data?.errors ?? [];
  if (!error) return 200;
  if (error.type === "RATE_LIMITED" || /rate limit/i.test(complaintIn(data))) return 429;
  return { FORBIDDEN: 403, NOT_FOUND: 404 }[error.type ?? ""] ?? 422;
}
