import type { EnqueuedJob, EnqueueResult, QueuedJob } from '../../contract/index.ts';
import { Problem } from '../../contract/problem.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import type { Caller } from '../access.ts';
import type { Core } from '../core.ts';
import type { Dispatcher } from '../dispatch/dispatcher.ts';
import { SharedWrites } from '../shared-writes.ts';
import { type Answer, answersOf, type Enqueued } from './answers.ts';
import { handOver } from './hand-over.ts';
import {
  argumentsOf,
  type EnqueueOptions,
  type EnqueueRequest,
  type RequestKey,
  requestForAll,
  requestForEach,
  separated,
} from './request.ts';
import { withFieldName } from './specs.ts';

const enqueueJobs = sqlFunction('enqueue_jobs', 'enqueue').as<Enqueued>();

const JOBS_PER_BATCH = 1000;
const VERY_HEAVY = 5000;
const NOTHING: Enqueued = { ids: [], same: null, refused: null, repeats: null };

type Accepted = EnqueuedJob & { ok: true };

/** Both answer after the commit. */
export interface Enqueues {
  /** Stores all the jobs or none. */
  enqueue(caller: Caller, jobs: readonly QueuedJob[], options: EnqueueOptions): Promise<Accepted[]>;
  /** Stores each job that an enqueue of its own would. An item is a Problem if it could not be read. */
  enqueueEach(
    caller: Caller,
    items: readonly (QueuedJob | Problem)[],
    requestKey?: RequestKey,
  ): Promise<EnqueueResult[]>;
}

export function createEnqueues(core: Core, dispatcher: Dispatcher): Enqueues {
  const { db, changes, events, settler } = core;
  const writes = new SharedWrites<EnqueueRequest, Answer | Problem>(db, {
    purpose: 'enqueues',
    heavyPurpose: (size) => (size < VERY_HEAVY ? 'heavy' : 'very heavy'),
    batchSize: JOBS_PER_BATCH,
    async run(db, requests) {
      const heavy = db.share.purpose.endsWith('heavy') && !requests[0]?.refusesLocked;
      const enqueued = await enqueueJobs(db, { ...argumentsOf(requests), heavy });
      changes.announce();
      return answersOf(requests, enqueued).map((answer) => [answer]);
    },
    divide: (request) => (request.refusesLocked && !request.separately ? [separated(request)] : undefined),
  });

  async function resultsOf(request: EnqueueRequest, answer: Answer | Problem): Promise<EnqueueResult[]> {
    if (answer instanceof Problem) throw answer;
    for (const queue of answer.storedIn) events.emit('enqueued', queue);
    // So that the caller's next claim finds a job whose dependencies had finished already.
    if (request.hasDependencies) await settler.nudge();
    return answer.results;
  }

  async function submit(request: EnqueueRequest): Promise<Answer | Problem> {
    if (request.specs.length === 0 && !request.requestKey) return answersOf([request], NOTHING)[0] as Answer;
    const handedOver = await handOver(core, dispatcher, request);
    if (handedOver) return answersOf([request], handedOver)[0] as Answer | Problem;
    return (await writes.submit(request))[0] as Answer | Problem;
  }

  return {
    async enqueue(caller, jobs, options) {
      const request = requestForAll(caller, jobs, options);
      try {
        return (await resultsOf(request, await submit(request))) as Accepted[];
      } catch (error) {
        throw withFieldName(error, options.path);
      }
    },
    async enqueueEach(caller, items, requestKey) {
      const request = requestForEach(caller, items, requestKey);
      let answer: Answer | Problem;
      try {
        answer = await submit(request);
      } catch (error) {
        if (!(error instanceof Problem) || error.code !== 'invalid_request') throw error;
        answer = await submit(separated(request));
      }
      return resultsOf(request, answer);
    },
  };
}
