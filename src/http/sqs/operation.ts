import { nameIn } from '../../sqs/queue-book.ts';
import type { Fields } from '../../sqs/wire/input.ts';
import type { NamedAction } from '../../sqs/wire/request.ts';
import type { Route } from '../route.ts';

type Operation = Pick<Route, 'operationId' | 'method' | 'path' | 'traffic'>;

const UNKNOWN: Operation = { operationId: 'sqs:Unknown', method: 'POST', path: '/' };
const operations = new Map<string, Operation>();

/** An action as the logs, metrics and limits see it. One that only reads is to them a GET. */
export function operationOf(named: NamedAction | undefined): Operation {
  if (!named) return UNKNOWN;
  const { name, action } = named;
  let operation = operations.get(name);
  if (!operation) {
    const method = /^(Get|List)/.test(name) ? 'GET' : 'POST';
    operation = { operationId: `sqs:${name}`, method, path: '/', traffic: action.traffic };
    operations.set(name, operation);
  }
  return operation;
}

/** What the log and a trace may say of an input: its queue, if that could be one. */
export function paramsOf({ QueueUrl, QueueName }: Fields): { queue: string } | undefined {
  const queue = nameIn(String(QueueUrl ?? QueueName ?? ''));
  return /^[\w.:-]{1,128}$/.test(queue) ? { queue } : undefined;
}
