import Type, { type Static } from 'typebox';
import { choice, flag, label, list, named, nullable, optional, text, time } from './fields.ts';
import { LIMITS } from './limits.ts';
import { nextCursor } from './paging.ts';

export const SCOPES = ['produce', 'work', 'read', 'admin'] as const;
export type Scope = (typeof SCOPES)[number];

const scope = choice(SCOPES, 'A kind of call.');

const queuePattern = Type.String({
  pattern: '^[A-Za-z0-9][A-Za-z0-9_.:-]*\\*?$',
  maxLength: LIMITS.nameLength + 1,
  'x-rule': "be a queue's name, or the start of one followed by *",
  description: "A queue's name, or a prefix that ends in `*`.",
});

export const NewApiKey = named('NewApiKey', 'A key to make.', {
  name: label('Who or what the key is for.'),
  scopes: list(scope, 'What it may do.', { minItems: 1, maxItems: 100 }),
  queues: optional(
    list(queuePattern, 'The queues that it reaches. Leave it out for all; an empty list is refused.', {
      minItems: 1,
      maxItems: LIMITS.queuesPerKey,
    }),
  ),
  expiresAt: optional(time('From this time on it is refused. Default: never.')),
  sqs: optional(flag('Also make credentials for SQS clients. Needs `LEASEHOLD_SECRET`. Default: false.')),
});
export type NewApiKey = Static<typeof NewApiKey>;

const grant = {
  name: text('Who or what the key is for.'),
  scopes: list(scope, 'What it may do.'),
  queues: nullable(list(text('A name or a prefix.'), 'The queues that it reaches, or null for all.')),
};

export const ApiKey = named('ApiKey', 'A key, without its secret.', {
  id: text("The key's id."),
  ...grant,
  createdAt: time('When it was made.'),
  expiresAt: optional(nullable(time('From this time on it is refused. Null for never.'))),
  sqsAccessKeyId: optional(text('The access key id of its SQS credentials. Absent if it has none.')),
});
export type ApiKey = Static<typeof ApiKey>;

export const SqsCredentials = named('SqsCredentials', "What an SQS client signs with, in place of AWS's.", {
  accessKeyId: text('For `AWS_ACCESS_KEY_ID`.'),
  secretAccessKey: text('For `AWS_SECRET_ACCESS_KEY`. It is never shown again.'),
});
export type SqsCredentials = Static<typeof SqsCredentials>;

export const CreatedApiKey = named('CreatedApiKey', 'A new key, with its secret.', {
  ...ApiKey.properties,
  key: text('The secret to send as a bearer token. It is never shown again.'),
  sqs: optional(SqsCredentials),
});
export type CreatedApiKey = Static<typeof CreatedApiKey>;

export const ApiKeyList = named('ApiKeyList', 'A page of keys.', {
  keys: list(ApiKey, 'Oldest first.'),
  nextCursor,
});
export type ApiKeyList = Static<typeof ApiKeyList>;

export const CurrentKey = named('CurrentKey', 'What the caller may do.', {
  id: nullable(text("The key's id. Null for the service's admin key, and without keys.")),
  ...grant,
  expiresAt: optional(time('From this time on it is refused. Absent if it never expires.')),
  keyless: flag('The service has no admin key, so every local caller may do everything.'),
});
export type CurrentKey = Static<typeof CurrentKey>;
