import type { CurrentKey, Scope } from '../contract/index.ts';
import type { Caller, Presence } from '../engine/access.ts';
import type { Change } from '../engine/audit/record.ts';
import type { Engine } from '../engine/engine.ts';
import type { Room } from '../engine/room.ts';
import type { QueueBook } from './queue-book.ts';

export const ACCOUNT = '000000000000';

/** A request whose signature and scope have been checked. */
export interface SqsCall {
  readonly engine: Engine;
  readonly queues: QueueBook;
  readonly caller: Caller;
  readonly key: CurrentKey;
  readonly presence: Presence;
  readonly room: Room;
  /** What the request counts against under load. */
  readonly ticket: { addJobs(jobs: number): void; releaseIfSmall(): void };
  /** What queue URLs begin with, without a final slash. */
  readonly baseUrl: string;
  /** The one that the request was signed for. */
  readonly region: string;
}

/** Input and output are as in the JSON protocol, whichever protocol carries them. */
export interface Action<Input = never, Output extends object = object> {
  /** One of these scopes, or `admin`. */
  readonly access: readonly Scope[] | 'any key';
  /** The allowance that it counts against under load. Default `other`. */
  readonly traffic?: 'enqueue' | 'work';
  /** For an operator's change: what the audit log says of it. */
  change?(call: SqsCall, input: Input): Change | undefined;
  handle(call: SqsCall, input: Input): Promise<Output>;
}

export const urlOf = ({ baseUrl }: SqsCall, queue: string): string => `${baseUrl}/${ACCOUNT}/${queue}`;

export const arnOf = ({ region }: SqsCall, queue: string): string =>
  `arn:aws:sqs:${region}:${ACCOUNT}:${queue}`;
