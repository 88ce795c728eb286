import {
  BulkEnqueueRequest,
  BulkEnqueueResponse,
  EnqueuedJob,
  NewJob,
  QueuePath,
} from '../../contract/index.ts';
import { route } from '../route.ts';

export const enqueueRoutes = [
  route({
    method: 'POST',
    path: '/v1/queues/:queue/jobs',
    operationId: 'enqueueJob',
    tag: 'Jobs',
    summary: 'Enqueue a job',
    description: 'The queue comes into being on first use. The answer means that the job is committed.',
    access: ['produce'],
    traffic: 'enqueue',
    params: QueuePath,
    body: NewJob,
    response: EnqueuedJob,
    async handle({ engine, caller, params, body, ticket }) {
      ticket.addJobs(1);
      const job = Object.assign(body, { queue: params.queue });
      const [enqueued] = await engine.enqueue(caller, [job], { path: '' });
      return enqueued as EnqueuedJob;
    },
  }),
  route({
    method: 'POST',
    path: '/v1/jobs/bulk',
    operationId: 'enqueueJobs',
    tag: 'Jobs',
    summary: 'Enqueue many jobs',
    description: 'Stores all of the jobs or none. A key that is repeated within the call is a duplicate.',
    access: ['produce'],
    traffic: 'enqueue',
    body: BulkEnqueueRequest,
    response: BulkEnqueueResponse,
    async handle({ engine, caller, body: { jobs, shuffle = false }, ticket }) {
      ticket.addJobs(jobs.length);
      return {
        jobs: jobs.length === 0 ? [] : await engine.enqueue(caller, jobs, { path: 'jobs', shuffle }),
      };
    },
  }),
];
