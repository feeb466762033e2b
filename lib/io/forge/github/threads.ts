// Whether a thread is resolved, which only GraphQL tells or sets.
import * as z from "zod/mini";
import type { PullRequest } from "../../../core/forge/model.ts";
import type { Client } from "./client.ts";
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
    const page: z.infer<typeof ThreadPage> = await client.graphql(ThreadPage, THREADS, variables);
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
  await client.graphql(z.object({}), mutation, { threadId });
}
