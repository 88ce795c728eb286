import type { PushSecret } from '../../contract/index.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import type { Engine } from '../engine.ts';
import { retryOnContention } from '../refusals.ts';

const pushSalt = sqlFunction('push_salt').as<string>();
const rotatePushSalt = sqlFunction('rotate_push_salt').as<string>();

/** The key that signs a queue's deliveries. */
export function pushKey({ secrets }: Pick<Engine, 'secrets'>, queue: string, salt: string): Promise<Buffer> {
  return secrets.derive('push secret', queue, salt);
}

/** Throws the 409 of a service that cannot sign. */
export async function requireSigning(engine: Engine): Promise<void> {
  await pushKey(engine, '', '');
}

/** The queue need not exist, so that a receiver can have its secret before the first job. */
export async function getPushSecret(engine: Engine, queue: string): Promise<PushSecret> {
  await requireSigning(engine);
  return secretOf(engine, queue, await retryOnContention(() => pushSalt(engine.db, { queue })));
}

export async function rotatePushSecret(engine: Engine, queue: string): Promise<PushSecret> {
  await requireSigning(engine);
  const salt = await retryOnContention(() => rotatePushSalt(engine.db, { queue }));
  engine.changes.announce();
  return secretOf(engine, queue, salt);
}

async function secretOf(engine: Engine, queue: string, salt: string): Promise<PushSecret> {
  return { secret: `whsec_${(await pushKey(engine, queue, salt)).toString('base64')}` };
}
