import { createHmac } from 'node:crypto';

export const secretOf = (word) => `whsec_${Buffer.from(word.padEnd(32, '.')).toString('base64')}`;
export const SECRET = secretOf('ours');

/** A request as the service makes it, for what a real one cannot be made to send. `skew` is in seconds. */
export function delivery(fields = {}, { secrets = [SECRET], skew = 0, body = bodyOf(fields) } = {}) {
  const [id, timestamp] = ['msg_1', String(Math.floor(Date.now() / 1000) + skew)];
  const sign = (secret) =>
    createHmac('sha256', Buffer.from(secret.slice('whsec_'.length), 'base64'))
      .update(`${id}.${timestamp}.`)
      .update(body)
      .digest('base64');
  const headers = {
    'content-type': 'application/json',
    'webhook-id': id,
    'webhook-timestamp': timestamp,
    'webhook-signature': secrets.map((secret) => `v1,${sign(secret)}`).join(' '),
  };
  return { method: 'POST', headers, body };
}

export function bodyOf(fields) {
  return JSON.stringify({
    ...{
      id: '7',
      queue: 'work',
      type: 'echo',
      payload: null,
      group: null,
      cost: 1,
      attempt: 1,
      maxAttempts: 3,
    },
    ...{ checkpoint: null, metadata: null, timeoutAt: null, leaseSeconds: 30 },
    leaseExpiresAt: new Date(Date.now() + 30_000).toISOString(),
    ...fields,
  });
}
