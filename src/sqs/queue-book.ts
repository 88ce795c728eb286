import type { QueueDefaults, QueueSqs } from '../contract/index.ts';
import { sqlFunction } from '../db/functions/call.ts';
import { type Caller, reaches } from '../engine/access.ts';
import type { Core } from '../engine/core.ts';
import { noSuchQueue, SqsError } from './errors.ts';

/** The column `queues.sqs`: what SQS calls have set that has no native setting. */
export interface SqsSettings extends Readonly<QueueSqs> {
  /** In seconds since 1970. */
  readonly createdAt?: number;
  readonly modifiedAt?: number;
  /** A job with a lower id was sent to an earlier queue of this name. */
  readonly firstId?: string;
  /** By name: the attributes that are read back as they were given. */
  readonly kept?: Readonly<Record<string, string | undefined>>;
  readonly tags?: Readonly<Record<string, string>>;
}

export interface SqsQueue {
  readonly name: string;
  readonly isFifo: boolean;
  readonly sqs: SqsSettings;
  readonly defaults: QueueDefaults;
  /** The database's own UUID. */
  readonly installation: string;
}

const sqsQueue = sqlFunction('sqs_queue').as<{
  sqs: SqsSettings | null;
  defaults: QueueDefaults | null;
  installation: string;
}>();

/** How long a change through another instance may go unseen. SQS itself allows a minute. */
const KEEP_MS = 1000;

/** Any native queue's name, and those of SQS, which may also begin with `_` or `-`. */
const NAME = /^[\w-][\w.:-]{0,127}$/;

/** Only the last segment counts, so that URLs which were written down for AWS go on working. */
export function nameIn(queueUrl: string): string {
  const path = queueUrl.endsWith('/') ? queueUrl.slice(0, -1) : queueUrl;
  return path.slice(path.lastIndexOf('/') + 1).slice(-256);
}

/** The same, if a queue can have that name and the caller reaches it. */
export function reachedName(caller: Caller, queueUrl: string): string {
  const name = nameIn(queueUrl);
  if (!NAME.test(name)) throw noSuchQueue();
  if (!reaches(caller, name))
    throw new SqsError('AccessDenied', `This key does not reach the queue ${name}.`);
  return name;
}

/** Remembers queues for a moment, so that a message costs no statement for its queue. */
export class QueueBook {
  readonly #known = new Map<string, Promise<SqsQueue>>();

  /** Throws unless the queue exists and the caller reaches it. */
  async open({ engine, caller }: { engine: Core; caller: Caller }, queueUrl: string): Promise<SqsQueue> {
    const name = reachedName(caller, queueUrl);
    return this.#known.get(name) ?? this.#read(engine, name);
  }

  forget(name: string): void {
    this.#known.delete(name);
  }

  #read({ db }: Core, name: string): Promise<SqsQueue> {
    const reading = sqsQueue(db, { queue: name }).then(([row]): SqsQueue => {
      if (!row) throw noSuchQueue();
      const isFifo = row.sqs !== null && name.endsWith('.fifo');
      return {
        name,
        isFifo,
        sqs: row.sqs ?? {},
        defaults: row.defaults ?? {},
        installation: row.installation,
      };
    });
    const drop = (): unknown => this.#known.get(name) === reading && this.#known.delete(name);
    this.#known.set(name, reading);
    reading.then(() => setTimeout(drop, KEEP_MS).unref(), drop);
    return reading;
  }
}
