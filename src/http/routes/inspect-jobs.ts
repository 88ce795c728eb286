import { Job, JobList, JobListQuery, JobPath, JobQuery } from '../../contract/index.ts';
import { awaitJob } from '../../engine/jobs/await.ts';
import { listJobs } from '../../engine/jobs/list.ts';
import { route } from '../route.ts';

export const inspectJobRoutes = [
  route({
    method: 'GET',
    path: '/v1/jobs',
    operationId: 'listJobs',
    tag: 'Jobs',
    summary: 'List jobs',
    description:
      'Newest first. One call looks at a bounded number of jobs, so a page may be short, or empty, and still have a `nextCursor`.',
    access: ['read'],
    query: JobListQuery,
    response: JobList,
    handle: ({ engine, caller, query }) => listJobs(engine, caller, query),
  }),
  route({
    method: 'GET',
    path: '/v1/jobs/:id',
    operationId: 'getJob',
    tag: 'Jobs',
    summary: 'Get a job, or wait for it to finish',
    description:
      'With `waitSeconds` it answers as soon as the job has finished, or as the job is when the time is up.',
    access: ['read', 'produce'],
    params: JobPath,
    query: JobQuery,
    response: Job,
    handle: ({ engine, caller, params, query, presence, closing }) =>
      awaitJob(engine, caller, params.id, { seconds: query.waitSeconds ?? 0, presence, closing }),
  }),
];
