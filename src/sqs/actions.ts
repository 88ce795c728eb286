import type { Action } from './call.ts';
import { MESSAGE_ACTIONS } from './messages/actions.ts';
import { QUEUE_ACTIONS } from './queues/actions.ts';

/** By their names in SQS. */
export const ACTIONS: Readonly<Record<string, Action>> = {
  ...MESSAGE_ACTIONS,
  ...QUEUE_ACTIONS,
};
