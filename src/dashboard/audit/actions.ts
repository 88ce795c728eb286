import { jobAddress, queueAddress, scheduleAddress } from '../addresses.ts';

interface Action {
  label: string;
  /** Where its target is shown. None for what the action removes. */
  address?: (target: string) => string;
}

/** By the operation's id. */
export const ACTIONS: ReadonlyMap<string, Action> = new Map<string, Action>([
  ['patchQueue', { label: 'Create or change a queue', address: queueAddress }],
  ['deleteQueue', { label: 'Delete a queue' }],
  ['rotatePushSecret', { label: 'Rotate a push secret', address: queueAddress }],
  ['retryJobs', { label: 'Retry jobs', address: queueAddress }],
  ['cancelJobs', { label: 'Cancel jobs', address: queueAddress }],
  ['purgeJobs', { label: 'Purge jobs', address: queueAddress }],
  ['patchJob', { label: 'Edit a job', address: jobAddress }],
  ['retryJob', { label: 'Retry a job', address: jobAddress }],
  ['cancelJob', { label: 'Cancel a job', address: jobAddress }],
  ['patchGroup', { label: 'Change a group', address: queueAddress }],
  ['resetGroup', { label: 'Reset a group', address: queueAddress }],
  ['putLimit', { label: 'Save a limit', address: () => '/limits' }],
  ['deleteLimit', { label: 'Delete a limit' }],
  ['putSchedule', { label: 'Save a schedule', address: scheduleAddress }],
  ['patchSchedule', { label: 'Pause or resume a schedule', address: scheduleAddress }],
  ['runSchedule', { label: 'Run a schedule', address: scheduleAddress }],
  ['deleteSchedule', { label: 'Delete a schedule' }],
  ['createKey', { label: 'Create a key', address: () => '/keys' }],
  ['deleteKey', { label: 'Revoke a key' }],
  ['erase', { label: 'Erase' }],
  ['sqs:CreateQueue', { label: 'SQS: create a queue', address: queueAddress }],
  ['sqs:SetQueueAttributes', { label: 'SQS: set attributes', address: queueAddress }],
  ['sqs:TagQueue', { label: 'SQS: tag a queue', address: queueAddress }],
  ['sqs:UntagQueue', { label: 'SQS: untag a queue', address: queueAddress }],
  ['sqs:AddPermission', { label: 'SQS: add a permission', address: queueAddress }],
  ['sqs:RemovePermission', { label: 'SQS: remove a permission', address: queueAddress }],
  ['sqs:StartMessageMoveTask', { label: 'SQS: start a move', address: queueAddress }],
  ['sqs:CancelMessageMoveTask', { label: 'SQS: cancel a move', address: queueAddress }],
  ['sqs:PurgeQueue', { label: 'SQS: purge a queue', address: queueAddress }],
  ['sqs:DeleteQueue', { label: 'SQS: delete a queue' }],
]);

/** A newer instance may record an action that this build does not know. */
export const labelOf = (action: string): string => ACTIONS.get(action)?.label ?? action;
