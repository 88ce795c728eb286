import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { Group, Job, JobFilter, Queue, WorkerInfo, WorkerList } from '../../client/index.ts';
import { api } from './key.ts';
import { type PagedList, usePagedList } from './paged-list.ts';

export async function all<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const collected: Item[] = [];
  for await (const item of items) collected.push(item);
  return collected;
}

export function useQueues(): UseQueryResult<Queue[]> {
  return useQuery({
    queryKey: ['queues'],
    queryFn: ({ signal }) => all(api().queues.list({ limit: 1000 }, { signal })),
    refetchInterval: 2000,
  });
}

export function useWorkers(queue: string | undefined): PagedList<WorkerInfo> & { firstPage?: WorkerList } {
  return usePagedList({
    key: ['workers', queue],
    page: (page, options) => api().workers.page({ ...page, queue }, options),
    rows: (page) => page.workers,
    limit: 100,
    refreshMs: 5000,
  });
}

export function useJobs(filter: JobFilter, limit?: number): PagedList<Job> {
  return usePagedList({
    key: ['jobs', filter],
    page: (page, options) => api().jobs.page({ ...filter, ...page }, options),
    rows: (page) => page.jobs,
    // An SQS message's attributes may have a megabyte.
    sizeOf: ({ metadata }) => Object.values(metadata ?? {}).reduce((sum, { length }) => sum + length, 0),
    limit,
  });
}

export function useGroups(queue: string, only?: 'blocked' | 'overridden'): PagedList<Group> {
  return usePagedList({
    key: ['groups', queue, only],
    page: (page, options) => api().groups.page(queue, { ...page, ...(only && { [only]: true }) }, options),
    rows: (page) => page.groups,
  });
}
