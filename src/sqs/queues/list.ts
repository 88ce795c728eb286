import { sqlFunction } from '../../db/functions/call.ts';
import { nameOfCursor, pageByName } from '../../engine/paging.ts';
import { type Action, type SqsCall, urlOf } from '../call.ts';
import { invalidParameter, noSuchQueue, SqsError } from '../errors.ts';
import { existingQueue } from './stored.ts';

interface Paged {
  readonly MaxResults?: number;
  readonly NextToken?: string;
}

type Names = (selection: { after: string; most: number; reach: string | null }) => Promise<string[]>;

const MOST_RESULTS = 1000;

const queueNames = sqlFunction('sqs_queue_names').as<string[]>();
export const deadLetterSources = sqlFunction('dead_letter_sources').as<string[]>();

export const getQueueUrl: Action<{ QueueName: string }> = {
  access: 'any key',
  async handle(call, { QueueName }) {
    const { name } = await existingQueue(call, QueueName);
    // It was a URL or a path.
    if (name !== QueueName) throw noSuchQueue();
    return { QueueUrl: urlOf(call, name) };
  },
};

export const listQueues: Action<Paged & { QueueNamePrefix?: string }> = {
  access: 'any key',
  async handle(call, { QueueNamePrefix: prefix = '', ...paging }) {
    const canMatch = /^[\w.:-]{0,128}$/.test(prefix);
    const names: Names = async (selection) =>
      canMatch ? queueNames(call.engine.db, { prefix, ...selection }) : [];
    const { urls, ...more } = await pageOf(call, paging, names);
    return urls.length > 0 ? { QueueUrls: urls, ...more } : {};
  },
};

export const listDeadLetterSourceQueues: Action<Paged & { QueueUrl: string }> = {
  access: ['read'],
  async handle(call, { QueueUrl, ...paging }) {
    const { name: queue } = await existingQueue(call, QueueUrl);
    const names: Names = (selection) => deadLetterSources(call.engine.db, { queue, ...selection });
    const { urls, ...more } = await pageOf(call, paging, names);
    return { queueUrls: urls, ...more };
  },
};

/** As in SQS, only a call that gives `MaxResults` is told that there is more. */
async function pageOf(
  call: SqsCall,
  { MaxResults, NextToken }: Paged,
  names: Names,
): Promise<{ urls: string[]; NextToken?: string }> {
  const limit = MaxResults ?? MOST_RESULTS;
  if (limit < 1 || limit > MOST_RESULTS)
    throw invalidParameter(
      'MaxResults',
      limit,
      `MaxResults must be an integer between 1 and ${MOST_RESULTS}.`,
    );
  const fetched = await names({ after: nameInToken(NextToken), most: limit + 1, reach: call.caller.reach });
  const { items, nextCursor } = pageByName(fetched, limit, (name) => name);
  const urls = items.map((name) => urlOf(call, name));
  return nextCursor !== null && MaxResults !== undefined ? { urls, NextToken: nextCursor } : { urls };
}

function nameInToken(token: string | undefined): string {
  try {
    return nameOfCursor(token);
  } catch {
    throw new SqsError('InvalidParameterValue', 'Invalid NextToken value.');
  }
}
