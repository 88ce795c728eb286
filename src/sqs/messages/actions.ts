import type { Action } from '../call.ts';
import { DeleteMessage, DeleteMessageBatch } from './delete.ts';
import { ReceiveMessage } from './receive.ts';
import { SendMessage, SendMessageBatch } from './send.ts';
import { ChangeMessageVisibility, ChangeMessageVisibilityBatch } from './visibility.ts';

export const MESSAGE_ACTIONS: Readonly<Record<string, Action>> = {
  SendMessage,
  SendMessageBatch,
  ReceiveMessage,
  DeleteMessage,
  DeleteMessageBatch,
  ChangeMessageVisibility,
  ChangeMessageVisibilityBatch,
};
