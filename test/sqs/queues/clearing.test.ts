import { describe, expect, test, vi } from 'vitest';
import { describePostgres, startInstance, startStack } from '../../support/index.ts';
import { refusalOf, sqsAt } from '../support.ts';
import { bodiesOf, queuesOf, redriveTo } from './support.ts';

const stack = await startStack({ steered: true });
const { api, sql, clock } = stack;
const sqs = sqsAt(stack.url);
const queues = queuesOf(sqs);

const countsOf = async (name) => (await api.get(`/v1/queues/${name}`)).counts;
const tasksOf = (name) => sql('select kind from leasehold.sqs_tasks where queue = $1', [name]);
const nativeStatus = async (name) => (await api.send('GET', `/v1/queues/${name}`)).status;
const inGroup = (id) => ({ MessageGroupId: 'g', MessageDeduplicationId: id });
/** As the call does, but without its share of the work: as if the queue were huge, or the instance had died. */
const begin = async (name, kind, terms = null) =>
  (await sql('select leasehold.begin_sqs_task($1, $2, $3) as id', [name, kind, terms]))[0].id;
const step = (id) => sql('select leasehold.advance_sqs_task($1, true)', [id]);

async function expectAbsent(name) {
  expect((await refusalOf(sqs.getQueueUrl({ QueueName: name }))).name).toBe('QueueDoesNotExist');
  expect((await refusalOf(queues.send(name, 'lost'))).name).toBe('QueueDoesNotExist');
  expect(await queues.names({ QueueNamePrefix: name })).toEqual([]);
}

test.each([2, 5, 100])('a task finds each job of its queue once, reading %i at a time', async (window) => {
  const queue = `walked-${window}`;
  const jobs = [...'qq-----q-qqqq--q-q'].map((mark, n) => ({
    queue: mark === 'q' ? queue : 'between',
    delaySeconds: n % 2 ? 600 : 0,
  }));
  const ids = (await api.enqueueAll(queue, jobs)).filter((_, n) => jobs[n].queue === queue);
  await api.claim(queue);
  const found = [];
  for (let after = '0'; after !== null; ) {
    const text = 'select ids::text[], reached::text from leasehold.next_unfinished($1, $2, $3, 3, $4)';
    const [page] = await sql(text, [queue, after, ids.at(-1), window]);
    found.push(...page.ids);
    after = page.reached;
  }
  expect(found).toEqual(ids.slice(0, -1));
});

describe('PurgeQueue', () => {
  test('removes unfinished jobs in every state, and nothing else', async () => {
    await queues.create('purged', { VisibilityTimeout: '77' });
    await api.patch('/v1/queues/purged', { onFinish: { queue: 'told', states: ['cancelled'] } });
    const bystander = await api.enqueue('bystander');
    await api.enqueueAll('purged', [
      {},
      {},
      { uniqueKey: 'u' },
      { delaySeconds: 600 },
      { dependsOn: [bystander] },
    ]);
    await api.complete((await api.claim('purged'))[0]);
    const [inFlight] = await queues.receive('purged', { MaxNumberOfMessages: 1 });

    await sqs.purgeQueue({ QueueUrl: 'purged' });
    expect(await countsOf('purged')).toEqual({
      ready: 0,
      running: 0,
      scheduled: 0,
      waiting: 0,
      completed: 1,
      failed: 0,
      cancelled: 0,
    });
    expect([await nativeStatus('told'), (await api.job(bystander)).state]).toEqual([404, 'ready']);
    expect((await queues.get('purged')).VisibilityTimeout).toBe('77');
    expect(await tasksOf('purged')).toEqual([]);
    await sqs.deleteMessage({ QueueUrl: 'purged', ReceiptHandle: inFlight.ReceiptHandle });
    await sqs.purgeQueue({ QueueUrl: 'purged' });
    expect((await api.post('/v1/queues/purged/jobs', { uniqueKey: 'u' })).duplicate).toBe(false);
  });

  test('a long one ends on another instance, and spares what has come since, by redrive too', async () => {
    await queues.create('long');
    await queues.create('feeder', { RedrivePolicy: redriveTo('long') });
    await api.enqueueAll('feeder', [{ payload: 'redriven before' }, { payload: 'redriven after' }]);
    await api.patch('/v1/queues/long', { onFinish: { queue: 'told', states: ['cancelled'] } });
    const [first] = await api.enqueueAll('long', Array(1100).fill({}));
    await api.enqueue('long', { dependsOn: [first] });
    const [before, after] = await api.claim('feeder', { maxJobs: 2 });
    await api.fail(before);
    const id = await begin('long', 'purge');
    await api.fail(after);
    await step(id);
    await queues.send('long', 'sent after');
    expect((await countsOf('long')).ready).toBeGreaterThan(100);

    await stack.engine.settler.nudge();
    const successor = await startInstance(stack.database, { steered: true });
    await successor.maintenance.catchUp();
    await successor.close();
    expect(bodiesOf(await queues.receive('long'))).toEqual(['redriven after', 'sent after']);
    expect([await tasksOf('long'), await nativeStatus('told')]).toEqual([[], 404]);
  });
});

describePostgres('a job that a transaction holds', () => {
  test('holds up no other, and is purged later', async () => {
    const [held] = await api.enqueueAll('held', [{}, {}]);
    await stack.db.transaction(async (open) => {
      await open.query({ label: 'hold', text: 'select from leasehold.live_jobs where id = $1 for update' }, [
        held,
      ]);
      await step(await begin('held', 'purge'));
      expect((await countsOf('held')).ready).toBe(1);
    });
    await clock.advance(2);
    expect((await countsOf('held')).ready).toBe(0);
  });
});

describe('DeleteQueue', () => {
  test('removes a small queue within the call', async () => {
    await queues.create('small', { DelaySeconds: '1' }, { a: 'b' });
    await api.enqueueAll('small', [{}, {}, {}]);
    await api.complete((await api.claim('small', { maxJobs: 2 }))[0]);
    await sqs.deleteQueue({ QueueUrl: 'small' });
    await expectAbsent('small');
    expect(await nativeStatus('small')).toBe(404);
    expect((await refusalOf(sqs.deleteQueue({ QueueUrl: 'small' }))).name).toBe('QueueDoesNotExist');

    await queues.create('small');
    await queues.send('small', 'new');
    await clock.advance(3);
    expect(await queues.get('small')).toMatchObject({ DelaySeconds: '0', ApproximateNumberOfMessages: '1' });
    expect((await sqs.listQueueTags({ QueueUrl: 'small' })).Tags).toBeUndefined();
    expect(await tasksOf('small')).toEqual([]);
  });

  test('a queue that is still going is absent, and its successor gets no old message', async () => {
    await queues.create('going');
    await api.enqueueAll('going', Array(1100).fill({ payload: 'old' }));
    await step(await begin('going', 'delete'));
    await expectAbsent('going');
    await queues.create('going');
    await queues.send('going', 'new');
    await clock.advance(3);
    expect(bodiesOf(await queues.receive('going'))).toEqual(['new']);
  });

  test('history that is still going makes no new message a duplicate', async () => {
    await queues.create('reused.fifo');
    await queues.send('reused.fifo', 'old', inGroup('same'));
    const [old] = await api.claim('reused.fifo');
    await api.complete(old);
    await step(await begin('reused.fifo', 'delete'));
    expect(await tasksOf('reused.fifo')).toEqual([{ kind: 'forget' }]);

    await queues.create('reused.fifo');
    await queues.send('reused.fifo', 'new', inGroup('same'));
    await clock.advance(3);
    expect(bodiesOf(await queues.receive('reused.fifo'))).toEqual(['new']);
    expect((await api.send('GET', `/v1/jobs/${old.id}`)).status).toBe(404);
  });

  test("nor does a message that lives on in the old queue's dead-letter queue", async () => {
    await queues.create('kept.fifo');
    await queues.create('parted.fifo', { RedrivePolicy: redriveTo('kept.fifo') });
    await queues.send('parted.fifo', 'old', inGroup('same'));
    await api.fail((await api.claim('parted.fifo'))[0]);
    await sqs.deleteQueue({ QueueUrl: 'parted.fifo' });
    await clock.advance(3);
    await queues.create('parted.fifo');
    await queues.send('parted.fifo', 'new', inGroup('same'));
    expect(bodiesOf(await queues.receive('parted.fifo'))).toEqual(['new']);
  });

  test('a dead-letter queue that is going takes no message, and its successor loses none', async () => {
    await queues.create('doomed');
    await queues.create('failing', { RedrivePolicy: redriveTo('doomed') });
    const id = await api.enqueue('failing');
    const fail = async () => api.fail((await api.claim('failing'))[0], { retryAfterSeconds: 0 });
    const deletion = await begin('doomed', 'delete');
    await fail();
    expect((await api.job(id)).queue).toBe('failing');

    await step(deletion);
    await queues.create('doomed');
    await fail();
    await clock.advance(3);
    expect(await api.job(id)).toMatchObject({ queue: 'doomed', state: 'ready' });
  });

  test('a message that another instance accepts just afterwards does not bring it back, but a native job does', async () => {
    const other = sqsAt((await startInstance(stack.database, { steered: true })).url);
    for (const name of ['stale', 'revived']) {
      await queues.create(name);
      // With its timers stopped, that instance goes on remembering the queue.
      vi.useFakeTimers({ toFake: ['setTimeout'] });
      await other.sendMessage({ QueueUrl: name, MessageBody: 'early' }).finally(() => vi.useRealTimers());
      await sqs.deleteQueue({ QueueUrl: name });
      // The load on a test machine must not use up the moment in which such a message counts as late.
      await sql(
        `update leasehold.sqs_tasks set started_at = started_at + interval '1 minute' where queue = $1`,
        [name],
      );
    }
    await other.sendMessage({ QueueUrl: 'stale', MessageBody: 'late' });
    await api.enqueue('revived', { payload: 'native' });
    await expectAbsent('stale');
    await clock.advance(70);
    await expectAbsent('stale');
    expect(await nativeStatus('stale')).toBe(404);
    expect(bodiesOf(await queues.receive('revived'))).toEqual(['native']);
  });
});

describe('a new MessageRetentionPeriod', () => {
  test('applies to the messages that are there, but not to a job with an expiry of its own', async () => {
    await queues.create('raised', { MessageRetentionPeriod: '60' });
    const [, , own] = await api.enqueueAll('raised', [{}, {}, { expiresInSeconds: 100 }]);
    await api.claim('raised');
    await queues.set('raised', { MessageRetentionPeriod: '600' });
    await clock.advance(120);
    expect([(await countsOf('raised')).ready, (await api.job(own)).state]).toEqual([2, 'cancelled']);

    // They are now older than this, and so behind the sweep's bookmark.
    await queues.send('raised', 'young');
    await queues.set('raised', { MessageRetentionPeriod: '60' });
    expect(await sql(`select from leasehold.live_jobs where expires_at = '-infinity'`)).toHaveLength(2);
    await clock.advance(1);
    expect(await countsOf('raised')).toMatchObject({ ready: 1, cancelled: 3 });
  });

  test('takes over from a change that is still under way', async () => {
    await queues.create('twice', { MessageRetentionPeriod: '600' });
    const id = await api.enqueue('twice');
    await api.patch('/v1/queues/twice', { defaults: { expiresInSeconds: 60 } });
    await begin('twice', 'retain', '{"from":[600],"to":60}');
    await queues.set('twice', { MessageRetentionPeriod: '900' });
    await clock.advance(2);
    const { createdAt, expiresAt } = await api.job(id);
    expect(Date.parse(expiresAt) - Date.parse(createdAt)).toBe(900_000);
  });

  test('gives one to the jobs of a native queue that had none', async () => {
    const id = await api.enqueue('endless');
    await queues.set('endless', { MessageRetentionPeriod: '60' });
    await clock.advance(61);
    expect((await api.job(id)).state).toBe('cancelled');
  });
});
