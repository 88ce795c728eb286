import { createHash, createSecretKey, type KeyObject } from 'node:crypto';
import { unescape as percentDecoded } from 'node:querystring';
import { DEFAULTS } from '../contract/index.ts';
import type { Engine } from '../engine/engine.ts';
import type { PushQueue } from '../engine/push/queues.ts';
import { pushKey } from '../engine/push/secret.ts';

/** A queue's `push`, worked out for delivering. */
export interface Target {
  readonly url: URL;
  readonly path: string;
  readonly concurrency: number;
  readonly timeoutMs: number;
  /** Names and values, of those that every delivery has. */
  readonly headers: readonly string[];
  /** How its `webhook-id`s begin. */
  readonly idPrefix: string;
  readonly key: KeyObject;
  /** `until` is in milliseconds of the database's clock. */
  readonly former: { readonly key: KeyObject; readonly until: number } | undefined;
}

/** Throws a Problem if the service has no secret. */
export async function targetOf(engine: Engine, row: PushQueue): Promise<Target> {
  const { queue, push, formerSalt, formerUntil } = row;
  const keyOf = async (salt: string) => createSecretKey(await pushKey(engine, queue, salt));
  const url = new URL(push.url);
  const credentials = basicCredentials(url);
  const origin = createHash('sha256').update(`${row.installation} ${queue}`).digest('hex');
  return {
    url,
    path: url.pathname + url.search,
    concurrency: push.concurrency ?? DEFAULTS.push.concurrency,
    timeoutMs: 1000 * (push.timeoutSeconds ?? DEFAULTS.push.timeoutSeconds),
    headers: [
      ...['content-type', 'application/json', 'user-agent', 'Leasehold', 'accept-encoding', 'identity'],
      ...(credentials ? ['authorization', `Basic ${credentials}`] : []),
    ],
    idPrefix: `msg_${origin.slice(0, 24)}_`,
    key: await keyOf(row.salt),
    former: formerSalt ? { key: await keyOf(formerSalt), until: formerUntil ?? 0 } : undefined,
  };
}

export function basicCredentials({ username, password }: URL): string | undefined {
  if (username === '' && password === '') return undefined;
  return Buffer.from(percentDecoded(`${username}:${password}`)).toString('base64');
}
