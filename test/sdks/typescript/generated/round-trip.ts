import { connect } from '../../../../sdks/typescript/index.ts';

const client = connect(process.env.LEASEHOLD_URL ?? '', process.env.LEASEHOLD_KEY);

async function ok<Data>(call: Promise<{ data?: Data; error?: unknown }>): Promise<Data> {
  const { data, error } = await call;
  if (data === undefined) throw new Error(JSON.stringify(error));
  return data;
}

const emails = { path: { queue: 'emails' } };
const { id } = await ok(
  client.POST('/v1/queues/{queue}/jobs', {
    params: emails,
    body: { type: 'welcome', payload: { to: 'zoë@example.com' } },
  }),
);
const [claimed] = (await ok(client.POST('/v1/claim', { body: { queues: ['emails'] } }))).jobs;
const { leaseToken, payload, attempt } = claimed;
const params = { path: { id } };
const { cancelRequested } = await ok(
  client.POST('/v1/jobs/{id}/heartbeat', { params, body: { leaseToken, progress: { percent: 50 } } }),
);
const stale = await client.POST('/v1/jobs/{id}/complete', { params, body: { leaseToken: 'stale' } });
await ok(client.POST('/v1/jobs/{id}/complete', { params, body: { leaseToken, result: { sent: true } } }));
const { state, result } = await ok(client.GET('/v1/jobs/{id}', { params }));
const { concurrency } = await ok(
  client.PATCH('/v1/queues/{queue}', { params: emails, body: { concurrency: 7 } }),
);

const conflict = { status: stale.response.status, code: stale.error?.code };
console.log(JSON.stringify({ id, payload, attempt, cancelRequested, conflict, state, result, concurrency }));
