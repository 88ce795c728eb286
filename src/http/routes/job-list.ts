import { JobList, JobListQuery } from '../../contract/index.ts';
import { WINDOW } from '../../engine/listing/filter.ts';
import { listJobs } from '../../engine/listing/list.ts';
import { route } from '../route.ts';

export const jobListRoutes = [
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
    handle: ({ engine, caller, query, room }) => listJobs(engine, caller, query, WINDOW, room),
  }),
];
