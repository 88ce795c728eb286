import { PushSecret, QueuePath } from '../../contract/index.ts';
import { getPushSecret, rotatePushSecret } from '../../engine/push/secret.ts';
import { route } from '../route.ts';

const secret = {
  path: '/v1/queues/:queue/push-secret',
  tag: 'Queues',
  access: ['admin'],
  params: QueuePath,
  response: PushSecret,
  conflict: 'The service has no `LEASEHOLD_SECRET`.',
} as const;

export const pushRoutes = [
  route({
    ...secret,
    method: 'GET',
    operationId: 'getPushSecret',
    summary: "Get the secret that signs a queue's deliveries",
    description: 'It can be fetched before the queue exists or has `push`.',
    handle: ({ engine, params }) => getPushSecret(engine, params.queue),
  }),
  route({
    ...secret,
    method: 'POST',
    operationId: 'rotatePushSecret',
    summary: "Replace the secret that signs a queue's deliveries",
    description: 'The secret that it replaces signs too, for a day or until the next rotation.',
    change: ({ params }) => ({ target: params.queue }),
    handle: ({ engine, params }) => rotatePushSecret(engine, params.queue),
  }),
];
