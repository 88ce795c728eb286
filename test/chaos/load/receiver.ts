// The receiver of a push queue. Each delivery joins the history as a call with the path `push`.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as pause } from 'node:timers/promises';
import { Webhook } from 'standardwebhooks';
import { recorder } from '../history.ts';
import { decode, planOf, verbatim } from './verbatim.ts';

/** What the first delivery of a job with this plan gets in place of a 200. */
const TROUBLES = {
  flaky: { status: 500 },
  snooze: { status: 429, headers: { 'retry-after': '1' } },
  doomed: { status: 410 },
  stall: { error: 'The receiver hung' },
  dropped: { error: 'The receiver dropped the connection' },
};

function isSigned(webhook, body, headers) {
  try {
    webhook.verify(body, headers);
    return true;
  } catch {
    return false;
  }
}

export async function startReceiver(queue, { observer, folder, random, ended }) {
  const path = `/v1/queues/${queue.name}`;
  const webhook = new Webhook((await observer.ask('GET', `${path}/push-secret`)).secret);
  const record = recorder(folder, 'receiver');
  const seen = new Set();
  let deliveries = 0;

  async function receive(request, response) {
    const closed = new Promise((resolve) => response.once('close', resolve));
    const body = await text(request).catch(() => undefined);
    if (body === undefined) return;
    const { id, attempt, payload, leaseExpiresAt } = decode(body);
    const signed = isSigned(webhook, body, request.headers);
    const webhookId = request.headers['webhook-id'];
    const answered = record(queue.name, 'push', { id, attempt, payload, leaseExpiresAt, webhookId, signed });

    const plan = seen.has(id) ? 'plain' : planOf(payload);
    seen.add(id);
    const { headers, ...outcome } = TROUBLES[plan] ?? { status: 200 };
    // Each answer is unlike any other, so a job's record shows which one it kept.
    const answer = verbatim(`delivery-${++deliveries}`, 'none', random);
    await (plan === 'stall' ? closed : pause(random.between(50, 200)));
    answered({ ...outcome, answer });
    if (outcome.status) response.writeHead(outcome.status, headers).end(answer);
    else response.destroy();
  }

  const server = createServer(receive).listen(0, '127.0.0.1');
  await once(server, 'listening');
  try {
    const url = `http://127.0.0.1:${server.address().port}/`;
    await observer.ask('PATCH', path, { push: { ...queue.push, url } });
    while (!ended()) await pause(100);
  } finally {
    server.close().closeAllConnections();
  }
}
