import { describe, expect, test } from 'vitest';
import { ALL_PRODUCERS, INVOICE, order } from './support/producers.ts';
import { spanLog } from './support/spans.ts';
import { ADMIN_KEY, QUEUE, SDK_WORKERS, setUp } from './support/workers.ts';

const TRACE = '4bf92f3577b34da6a3ce929d0e0e4700';
const CREATOR = '00f067aa0ba90200';
const traceparent = `00-${TRACE}-${CREATOR}-01`;

const messaging = (operation, more) => ({
  'messaging.system': 'leasehold',
  'messaging.operation.name': operation,
  'messaging.operation.type': operation,
  'messaging.destination.name': QUEUE,
  ...more,
});

describe.each(SDK_WORKERS)('the tracing %s worker', (kind) => {
  async function tracing(note, metadata = { traceparent }) {
    const { api, startWorker } = await setUp(kind);
    const { spansFile, spans } = spanLog();
    startWorker({ spansFile });
    const job = { type: 'invoice', payload: { ...INVOICE, note }, metadata, retry: { baseSeconds: 0 } };
    return { api, spans, id: await api.enqueue(QUEUE, job) };
  }

  test("makes a span of each attempt, in the producer's trace and around the handler's own", async () => {
    const { id, spans } = await tracing('flaky');
    const attempts = await spans(`process ${QUEUE}`, 2);
    const span = (attempt) => ({
      ...{ kind: 'CONSUMER', traceId: TRACE, parentId: CREATOR, links: [CREATOR], isError: attempt === 1 },
      attributes: messaging('process', {
        'messaging.message.id': id,
        'leasehold.job.type': 'invoice',
        'leasehold.job.attempt': attempt,
        ...(attempt === 1 && { 'error.type': expect.any(String) }),
      }),
    });
    expect(attempts).toMatchObject([span(1), span(2)]);
    expect((await spans('inside')).at(-1)).toMatchObject({ parentId: attempts[1].spanId });
  });

  test('carries the trace and its baggage on to children', async () => {
    const { api, id, spans } = await tracing('again', { traceparent, baggage: 'tenant=acme' });
    const [parent, child] = await spans(`process ${QUEUE}`, 2);
    const [created] = await spans(`create ${QUEUE}`);
    expect(created).toMatchObject({
      kind: 'PRODUCER',
      parentId: parent.spanId,
      attributes: messaging('create'),
    });
    expect(child).toMatchObject({ traceId: TRACE, parentId: created.spanId });
    const { jobs } = await api.get(`/v1/jobs?parentId=${id}&full=true`);
    expect(jobs).toMatchObject([{ metadata: { team: 'billing', baggage: 'tenant=acme' } }]);
  });

  test('starts a trace for a job whose context is broken', async () => {
    const { spans } = await tracing(undefined, { traceparent: 'nonsense' });
    expect(await spans(`process ${QUEUE}`)).toMatchObject([{ parentId: null, links: [], isError: false }]);
  });
});

describe.each(ALL_PRODUCERS)('the tracing %s producer', (kind) => {
  async function tracing(what) {
    const { api, url } = await setUp(kind);
    const { spansFile, spans } = spanLog();
    const answer = await order(
      kind,
      { ...what, spansFile },
      { LEASEHOLD_URL: url, LEASEHOLD_KEY: ADMIN_KEY },
    );
    return { api, spans, answer, request: (await spans('request'))[0] };
  }

  test("makes a span of each merged call, in its caller's trace, and puts it in the job", async () => {
    const large = { filler: 'x'.repeat(4070) };
    const jobs = [
      { type: 'plain' },
      { metadata: { traceparent } },
      { metadata: large },
      { dependsOn: ['999'] },
    ];
    const { api, spans, answer, request } = await tracing({
      do: 'enqueue',
      jobs: jobs.map((job) => ({ queue: QUEUE, ...job })),
    });
    const sends = await spans(`send ${QUEUE}`, 4);
    expect(sends).toMatchObject(jobs.map(() => ({ kind: 'PRODUCER', parentId: request.spanId })));
    expect(sends.filter(({ isError }) => isError)).toMatchObject([
      { attributes: { 'error.type': 'invalid_request' } },
    ]);

    const plain = sends.find(({ attributes }) => attributes['messaging.message.id'] === answer[0].id);
    expect(plain.attributes).toMatchObject(messaging('send', { 'leasehold.job.type': 'plain' }));
    const metadataOf = async (index) => (await api.job(answer[index].id)).metadata;
    expect((await metadataOf(0)).traceparent).toContain(`00-${request.traceId}-${plain.spanId}-`);
    expect(await metadataOf(1)).toEqual({ traceparent });
    expect(await metadataOf(2)).toEqual(large);
  });

  test('makes one span of a bulk call', async () => {
    const { api, spans, answer } = await tracing({ do: 'bulk', jobs: [{ queue: QUEUE }, { queue: QUEUE }] });
    const [send] = await spans(`send ${QUEUE}`);
    expect(send.attributes).toMatchObject(messaging('send', { 'messaging.batch.message_count': 2 }));
    for (const { id } of answer) expect((await api.job(id)).metadata.traceparent).toContain(send.spanId);
  });
});
