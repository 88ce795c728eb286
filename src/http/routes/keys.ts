import {
  ApiKey,
  ApiKeyList,
  CreatedApiKey,
  CurrentKey,
  KeyPath,
  NewApiKey,
  PageQuery,
  Problem,
} from '../../contract/index.ts';
import { isJobId } from '../../engine/ids.ts';
import { createKey, listKeys, revokeKey } from '../../engine/keys/store.ts';
import { route } from '../route.ts';

const managesKeys = { tag: 'Keys', access: ['admin'], allQueues: true } as const;

export const keyRoutes = [
  route({
    method: 'GET',
    path: '/v1/key',
    operationId: 'getCurrentKey',
    tag: 'Keys',
    summary: "Get the caller's own scopes and queues",
    access: 'any key',
    response: CurrentKey,
    handle: async ({ key }) => key,
  }),
  route({
    ...managesKeys,
    method: 'GET',
    path: '/v1/keys',
    operationId: 'listKeys',
    summary: 'List keys',
    query: PageQuery,
    response: ApiKeyList,
    itemBytes: 16_384,
    handle: ({ engine, query }) => listKeys(engine.db, query),
  }),
  route({
    ...managesKeys,
    method: 'POST',
    path: '/v1/keys',
    operationId: 'createKey',
    summary: 'Make a key',
    description: 'The secret is in this answer only: the service keeps its hash.',
    body: NewApiKey,
    response: CreatedApiKey,
    conflict: '`sqs` is asked for, and the service has no `LEASEHOLD_SECRET`.',
    change: ({ body }) => ({ detail: body }),
    effect: ({ id }) => ({ target: id }),
    async handle({ engine, keys, body }) {
      if (keys) return createKey(engine.db, engine.secrets, body);
      throw new Problem(
        'forbidden',
        'Without an admin key the service makes no keys: set LEASEHOLD_ADMIN_KEY.',
      );
    },
  }),
  route({
    ...managesKeys,
    method: 'DELETE',
    path: '/v1/keys/:id',
    operationId: 'deleteKey',
    summary: 'Revoke a key',
    description: 'It stops working on this instance at once, and on the others within seconds.',
    params: KeyPath,
    response: ApiKey,
    // People do put a key where its id belongs.
    change: ({ params }) => (isJobId(params.id) ? { target: params.id } : undefined),
    effect: ({ name }) => ({ detail: { name } }),
    async handle({ engine, keys, params }) {
      const revoked = await revokeKey(engine.db, params.id);
      await keys?.catchUp();
      return revoked;
    },
  }),
];
