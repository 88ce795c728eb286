import { W3CTraceContextPropagator } from '@opentelemetry/core';
import { BasicTracerProvider } from '@opentelemetry/sdk-trace-base';
import { expect, test } from 'vitest';
import { Leasehold } from '../../src/client/index.ts';
import { tracing } from '../../src/client/tracing.ts';
import { sqsKey } from '../sqs/support.ts';
import { createDatabase, describePostgres, spawnServe, startProxy, until } from '../support/index.ts';
import { startCollector } from './collector.ts';

const KEY = 'a-key-for-the-tracing-tests-0123456789';
const CALLER = 'c'.repeat(16);
const [SERVER, CLIENT, ERROR] = [2, 3, 2];

let traces = 0;
function newTrace(flags = '01') {
  const id = String(++traces).padStart(32, 'a');
  const traceparent = `00-${id}-${CALLER}-${flags}`;
  return { id, traceparent, headers: { traceparent } };
}

describePostgres('the spans of a service that exports traces', async () => {
  const collector = await startCollector();
  const proxy = await startProxy((await createDatabase()).serviceUrl);
  const { api, url } = await spawnServe({
    DATABASE_URL: proxy.url,
    LEASEHOLD_ADMIN_KEY: KEY,
    LEASEHOLD_SECRET: `${KEY}-secret`,
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    OTEL_EXPORTER_OTLP_HEADERS: 'x-tenant=a%20b',
    OTEL_RESOURCE_ATTRIBUTES: 'deployment.environment.name=staging',
    OTEL_BSP_SCHEDULE_DELAY: '10',
  });

  const spansOf = ({ id }) => collector.spans().filter(({ traceId }) => traceId === id);
  const serverSpan = (trace) => until(() => spansOf(trace).find(({ kind }) => kind === SERVER));
  /** Gives the answer's body, and the request's span once it and all before it have arrived. */
  async function traced(method, path, sent = undefined) {
    const trace = newTrace();
    const { body } = await api.send(method, path, sent, trace);
    const span = await serverSpan(trace);
    return { body, span, ...span, children: spansOf(trace).filter(({ kind }) => kind !== SERVER) };
  }

  test("a request continues its caller's trace, by the conventions for HTTP", async () => {
    const { body, span } = await traced('POST', '/v1/queues/mail/jobs', {});
    expect(span).toMatchObject({
      name: 'POST /v1/queues/:queue/jobs',
      parentSpanId: CALLER,
      resource: { 'service.name': 'leasehold', 'deployment.environment.name': 'staging' },
      attributes: {
        'http.request.method': 'POST',
        'http.route': '/v1/queues/:queue/jobs',
        'http.response.status_code': 200,
        'url.path': '/v1/queues/mail/jobs',
        'leasehold.operation': 'enqueueJob',
        'leasehold.queue': 'mail',
        'leasehold.job.id': body.id,
        'leasehold.handling.duration': expect.any(Number),
      },
    });
    expect(collector.exports[0]).toMatchObject({ path: '/v1/traces', headers: { 'x-tenant': 'a b' } });
  });

  test('an SQS call has a span, with its action and queue', async () => {
    const trace = newTrace();
    await api.patch('/v1/queues/orders', {});
    const { client } = await sqsKey({ api, url });
    const addTrace = (next) => (call) => {
      Object.assign(call.request.headers, trace.headers);
      return next(call);
    };
    client.middlewareStack.add(addTrace, { step: 'build' });
    await client.sendMessage({ QueueUrl: `${url}/000000000000/orders`, MessageBody: 'a' });
    expect((await serverSpan(trace)).attributes).toMatchObject({
      'leasehold.operation': 'sqs:SendMessage',
      'leasehold.queue': 'orders',
      'http.response.status_code': 200,
    });
  });

  test('calls for many jobs have counts, and a refusal has its code and is no error', async () => {
    const jobs = [{ queue: 'many' }, { queue: 'many' }, { queue: 'many', dependsOn: ['999999'] }];
    expect((await traced('POST', '/v1/jobs/batch', { jobs })).attributes).toMatchObject({
      'leasehold.queue': 'many',
      'leasehold.jobs.sent': 3,
      'leasehold.jobs.refused': 1,
    });
    const claim = await traced('POST', '/v1/claim', { queues: ['none', 'many'], maxJobs: 5 });
    expect(claim.attributes).toMatchObject({ 'leasehold.queue': 'many', 'leasehold.jobs.returned': 2 });

    const [first, second] = claim.body.jobs;
    const lost = await traced('POST', `/v1/jobs/${first.id}/complete`, { leaseToken: second.leaseToken });
    expect(lost.attributes).toMatchObject({
      'leasehold.job.id': first.id,
      'leasehold.problem.code': 'lease_lost',
    });
    expect(lost.status.code).not.toBe(ERROR);
    const unread = await traced('POST', '/v1/queues/many/jobs', '{');
    expect(unread.attributes).toMatchObject({ 'leasehold.queue': 'many', 'http.response.status_code': 400 });
  });

  test("an SDK's enqueue joins its trace without a header", async () => {
    const middleware = tracing({
      tracerProvider: new BasicTracerProvider(),
      propagator: new W3CTraceContextPropagator(),
    });
    const { id } = await new Leasehold({ url, key: KEY, middleware: [middleware] }).enqueue('sdk', {});
    const [, traceId, sendSpanId] = (await api.job(id)).metadata.traceparent.split('-');
    expect((await serverSpan({ id: traceId })).parentSpanId).toBe(sendSpanId);
  });

  test('an enqueue of jobs from several traces links to them, and belongs to none', async () => {
    const own = [newTrace(), newTrace()];
    await api.enqueueAll(
      'merged',
      own.map(({ traceparent }) => ({ metadata: { traceparent } })),
    );
    const span = await until(() =>
      collector.spans().find((s) => s.attributes['leasehold.queue'] === 'merged'),
    );
    expect(span.parentSpanId).toBeUndefined();
    expect(span.links.map(({ traceId }) => traceId)).toEqual(own.map(({ id }) => id));
  });

  test("a request's own statements are its children, and merged ones are nobody's", async () => {
    const enqueues = await Promise.all([1, 2, 3, 4].map(() => traced('POST', '/v1/queues/mail/jobs', {})));
    expect(enqueues.flatMap(({ children }) => children)).toEqual([]);
    for (const read of await Promise.all([1, 2, 3].map(() => traced('GET', '/v1/activity')))) {
      expect(read.children).toMatchObject([
        {
          name: 'activity',
          kind: CLIENT,
          parentSpanId: read.spanId,
          attributes: { 'db.system.name': 'postgresql' },
        },
      ]);
    }
  });

  test('probes, scrapes and requests that their callers did not sample have none', async () => {
    const [sampled, unsampled] = [newTrace(), newTrace('00')];
    for (const path of ['/healthz', '/readyz', '/metrics']) await api.get(path, undefined, sampled);
    await api.get('/v1/queues', undefined, unsampled);
    await traced('GET', '/v1/queues');
    expect([...spansOf(sampled), ...spansOf(unsampled)]).toEqual([]);
  });

  test('no span holds a payload, a key, a token or a search', async () => {
    const secret = 'the-customers-secret';
    const id = await api.enqueue('private', { payload: secret, group: secret, metadata: { note: secret } });
    const [job] = await api.claim('private');
    await api.complete(job, { result: secret });
    const { token } = await api.post(`/v1/jobs/${id}/watch-token`, {});
    await api.withKey(undefined).get(`/v1/jobs/${id}/events?token=${token}`);
    await api.get(`/v1/jobs?contains=${secret}`);
    await api.send('POST', '/v1/queues/private/jobs', { [secret]: 1 });
    await api.send('DELETE', `/v1/keys/${KEY}`);
    expect((await traced('GET', `/v1/jobs/${job.leaseToken}`)).attributes['url.path']).toBe(
      '/v1/jobs/REDACTED',
    );

    const exported = collector.exports.map(({ body }) => body).join();
    expect(exported).toContain(`/v1/jobs/${id}/events`);
    for (const text of [secret, KEY, token, job.leaseToken]) expect(exported).not.toContain(text);
  });

  test('a 5xx is an error, and so is its statement', async () => {
    await proxy.refuse();
    const { span, children } = await traced('GET', '/v1/activity');
    expect(span).toMatchObject({
      status: { code: ERROR },
      attributes: { 'error.type': '503', 'leasehold.problem.code': 'unavailable' },
    });
    expect(children).toMatchObject([{ status: { code: ERROR } }]);
  });
});
