// These edit the attribute Policy, which is kept and never enforced: an API key says who may do what.
import { type Action, arnOf } from '../call.ts';
import { invalidParameter, missingParameter, SqsError } from '../errors.ts';
import { withAttributes } from './attributes/apply.ts';
import { isObject, type JsonObject } from './attributes/values.ts';
import { changeQueue, isFifo, type Settings, type StoredQueue } from './stored.ts';
import { changeTo } from './text.ts';

interface Labelled {
  readonly QueueUrl: string;
  readonly Label: string;
}

const MOST_ACTIONS = 7;
const SHAREABLE = [
  '*',
  'ChangeMessageVisibility',
  'DeleteMessage',
  'GetQueueAttributes',
  'GetQueueUrl',
  'ListDeadLetterSourceQueues',
  'PurgeQueue',
  'ReceiveMessage',
  'SendMessage',
];

export const addPermission: Action<Labelled & { AWSAccountIds: string[]; Actions: string[] }> = {
  access: ['admin'],
  change: (_, { QueueUrl, Label, AWSAccountIds, Actions }) =>
    changeTo(QueueUrl, { label: Label, accounts: AWSAccountIds, actions: Actions }),
  async handle(call, { QueueUrl, Label, AWSAccountIds, Actions }) {
    checkPermission(Label, AWSAccountIds, Actions);
    await changeQueue(call, QueueUrl, (queue) => {
      const arn = arnOf(call, queue.name);
      const policy = policyOf(queue) ?? { Version: '2012-10-17', Id: `${arn}/SQSDefaultPolicy` };
      const statements = statementsOf(policy);
      if (statements.some(labelled(Label))) throw invalidParameter('Label', Label, 'Already exists.');
      const statement = {
        Sid: Label,
        Effect: 'Allow',
        Principal: { AWS: oneOrAll(AWSAccountIds.map((account) => `arn:aws:iam::${account}:root`)) },
        Action: oneOrAll(Actions.map((action) => `SQS:${action}`)),
        Resource: arn,
      };
      return withStatements(queue, policy, [...statements, statement]);
    });
    return {};
  },
};

export const removePermission: Action<Labelled> = {
  access: ['admin'],
  change: (_, { QueueUrl, Label }) => changeTo(QueueUrl, { label: Label }),
  async handle(call, { QueueUrl, Label }) {
    await changeQueue(call, QueueUrl, (queue) => {
      const policy = policyOf(queue) ?? {};
      const statements = statementsOf(policy);
      const left = statements.filter((statement) => !labelled(Label)(statement));
      if (left.length === statements.length)
        throw invalidParameter('Label', Label, "can't find label on existing policy.");
      return withStatements(queue, policy, left);
    });
    return {};
  },
};

function checkPermission(label: string, accounts: string[], actions: string[]): void {
  if (!/^[\w-]{1,80}$/.test(label))
    throw invalidParameter('Label', label, 'It must be 1 to 80 letters, digits, hyphens or underscores.');
  if (actions.length === 0) throw missingParameter('Actions');
  if (actions.length > MOST_ACTIONS)
    throw new SqsError(
      'OverLimit',
      `${actions.length} Actions were found, maximum allowed is ${MOST_ACTIONS}.`,
    );
  if (accounts.length === 0 || !accounts.every((account) => /^\d{12}$/.test(account)))
    throw invalidParameter('PrincipalId', `[${accounts.join(', ')}]`, 'Unable to verify.');
  const refused = actions.find((action) => !SHAREABLE.includes(action));
  if (refused !== undefined)
    throw invalidParameter(
      'ActionName',
      `SQS:${refused}`,
      'Only the queue owner is allowed to invoke this action.',
    );
}

const oneOrAll = (items: string[]): unknown => (items.length === 1 ? items[0] : items);

const labelled = (label: string) => (statement: unknown) => isObject(statement) && statement.Sid === label;

const policyOf = ({ sqs }: StoredQueue): JsonObject | undefined =>
  sqs?.kept?.Policy && JSON.parse(sqs.kept.Policy);

/** A policy may have a single statement without a list around it. */
const statementsOf = (policy: JsonObject): unknown[] => [policy.Statement ?? []].flat();

/** The policy goes with its last statement. */
function withStatements(queue: StoredQueue, policy: JsonObject, statements: unknown[]): Settings {
  const Policy = statements.length > 0 ? JSON.stringify({ ...policy, Statement: statements }) : '';
  const after = withAttributes(queue, isFifo(queue), { Policy });
  return { ...after, sqs: { ...after.sqs, modifiedAt: queue.moment } };
}
