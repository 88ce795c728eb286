import { expect, test } from 'vitest';
import { startStack } from '../../support/index.ts';
import { refusalOf, sqsKey } from '../support.ts';
import { arnOf, bodiesOf, queuesOf, redriveTo } from './support.ts';

const stack = await startStack({
  instances: 2,
  steered: true,
  adminKey: 'a'.repeat(32),
  secret: 's'.repeat(32),
});
const { api, sql, clock } = stack;
const sqs = (await sqsKey(stack)).client;
const queues = queuesOf(sqs);

const countsOf = async (name) => (await api.get(`/v1/queues/${name}`)).counts;
const start = (source, fields = {}, client = sqs) =>
  client.startMessageMoveTask({ SourceArn: arnOf(source), ...fields });
const latest = async (source) => (await sqs.listMessageMoveTasks({ SourceArn: arnOf(source) })).Results[0];
const catchUp = () => Promise.all(stack.instances.map(({ maintenance }) => maintenance.catchUp()));

/** Makes both queues if need be, and has the jobs fail in the first so that they move to the second. */
async function deadLetters(source, dead, jobs) {
  await queues.create(dead);
  await queues.create(source, { RedrivePolicy: redriveTo(dead) });
  const ids = await api.enqueueAll(source, jobs);
  for (const _ of jobs) await api.fail((await api.claim(source))[0]);
  return ids;
}

test('each message goes back to its source as a new one, with all that was sent', async () => {
  const given = {
    payload: { n: 1 },
    group: 'g',
    type: 't',
    metadata: { a: 'b' },
    tags: ['x'],
    priority: 3,
    cost: 2,
  };
  const [old] = await deadLetters('a', 'dead', [{ ...given, idempotencyKey: 'once' }]);
  await deadLetters('b', 'dead', [{}]);
  await api.patch('/v1/queues/dead', { onFinish: { queue: 'told', states: ['completed'] } });
  await clock.advance(1000);
  await start('dead');

  expect(await latest('dead')).toEqual({
    Status: 'COMPLETED',
    SourceArn: arnOf('dead'),
    ApproximateNumberOfMessagesMoved: 2,
    ApproximateNumberOfMessagesToMove: 2,
    StartedTimestamp: expect.closeTo((await clock.now()).getTime(), -6),
  });
  const [moved] = await api.claim('a', { capacity: 2 });
  expect(moved).toMatchObject({ ...given, attempt: 1 });
  const [first, second] = [await api.job(old), await api.job(moved.id)];
  expect(first).toMatchObject({ state: 'completed', result: { movedTo: { queue: 'a', id: moved.id } } });
  expect(Date.parse(second.expiresAt) - Date.parse(first.expiresAt)).toBeGreaterThan(1_000_000);
  expect([(await countsOf('b')).ready, (await api.send('GET', '/v1/queues/told')).status]).toEqual([1, 404]);
});

test('a task keeps its pace, refuses a second one, and can be cancelled', async () => {
  await deadLetters('paced', 'paced-dead', []);
  await api.enqueueAll('paced-dead', Array(9).fill({}));
  const terms = { DestinationArn: arnOf('paced'), MaxNumberOfMessagesPerSecond: 2 };
  const { TaskHandle } = await start('paced-dead', terms);
  const [{ gap }] = await sql(
    `select date_part('epoch', due_at - started_at) as gap from leasehold.sqs_tasks where status = 'RUNNING'`,
  );
  expect(gap).toBeGreaterThanOrEqual(1);
  expect(await latest('paced-dead')).toMatchObject({
    ...terms,
    TaskHandle,
    Status: 'RUNNING',
    ApproximateNumberOfMessagesMoved: 2,
  });
  expect((await refusalOf(start('paced-dead'))).message).toMatch(/already a task running/);

  // Time in which it did not run earns it no larger step.
  await clock.advance(100);
  const { ApproximateNumberOfMessagesMoved: moved } = await sqs.cancelMessageMoveTask({ TaskHandle });
  expect([4, 6, 8]).toContain(moved);
  await clock.advance(100);
  expect(await latest('paced-dead')).toMatchObject({
    Status: 'CANCELLED',
    ApproximateNumberOfMessagesMoved: moved,
  });
  expect([(await countsOf('paced')).ready, (await countsOf('paced-dead')).ready]).toEqual([moved, 9 - moved]);
  expect((await refusalOf(sqs.cancelMessageMoveTask({ TaskHandle }))).name).toBe('UnsupportedOperation');
});

test('two instances move each message once, and leave later ones', async () => {
  await deadLetters('many', 'many-dead', []);
  await api.enqueueAll(
    'many-dead',
    Array.from({ length: 1300 }, (_, payload) => ({ payload })),
  );
  await start('many-dead', { DestinationArn: arnOf('many') });
  await queues.send('many-dead', 'later');
  await catchUp();
  await catchUp();
  const rows = await sql(`select payload::int from leasehold.jobs where queue = 'many' order by id`);
  expect(rows.map(({ payload }) => payload)).toEqual([...Array(1300).keys()]);
  expect(bodiesOf(await queues.receive('many-dead'))).toEqual(['later']);
});

test('in a FIFO queue none overtakes one in flight, and none is taken for a duplicate', async () => {
  await deadLetters('line.fifo', 'line-dead.fifo', []);
  for (const body of ['a1', 'b1', 'a2', 'b2']) {
    await queues.send('line.fifo', body, { MessageGroupId: body[0], MessageDeduplicationId: body });
    await api.fail((await api.claim('line.fifo'))[0]);
  }
  const [{ Body: held }] = await queues.receive('line-dead.fifo', { MaxNumberOfMessages: 1 });
  await start('line-dead.fifo');
  await catchUp();
  expect(await latest('line-dead.fifo')).toMatchObject({
    Status: 'RUNNING',
    ApproximateNumberOfMessagesMoved: 2,
  });

  await clock.advance(31);
  await clock.advance(3);
  expect((await latest('line-dead.fifo')).Status).toBe('COMPLETED');
  const bodies = bodiesOf(await queues.receive('line.fifo'));
  expect(bodies.filter((body) => body[0] === held[0])).toEqual([held, `${held[0]}2`]);
  expect(bodies).toHaveLength(4);
});

test('a task waits for room in its destination, while other destinations are served', async () => {
  await deadLetters('tight', 'tight-dead', [{}, {}, {}]);
  await deadLetters('roomy', 'tight-dead', [{}]);
  await api.patch('/v1/queues/tight', { maxUnfinished: 2 });
  await start('tight-dead');
  await clock.advance(2);
  expect([(await countsOf('tight')).ready, (await countsOf('roomy')).ready]).toEqual([2, 1]);
  expect((await latest('tight-dead')).Status).toBe('RUNNING');
  await api.complete((await api.claim('tight'))[0]);
  await clock.advance(2);
  expect(await latest('tight-dead')).toMatchObject({
    Status: 'COMPLETED',
    ApproximateNumberOfMessagesMoved: 4,
  });
});

test('a task fails at a message that has nowhere to go, and leaves it', async () => {
  const { client } = await sqsKey(stack, { queues: ['own-*'] });
  await deadLetters('own-source', 'own-dead', [{}]);
  await deadLetters('foreign', 'own-dead', [{}]);
  async function expectFailure(FailureReason, moved, by = sqs) {
    await start('own-dead', {}, by);
    await catchUp();
    expect(await latest('own-dead')).toMatchObject({
      Status: 'FAILED',
      FailureReason,
      ApproximateNumberOfMessagesMoved: moved,
    });
    expect((await countsOf('own-dead')).ready).toBe(1);
  }
  await expectFailure('AccessDenied', 1, client);
  await sqs.deleteQueue({ QueueUrl: 'foreign' });
  await expectFailure('AWS.SimpleQueueService.NonExistentQueue', 0);
  await sqs.purgeQueue({ QueueUrl: 'own-dead' });
  await queues.send('own-dead', 'sent here');
  await expectFailure('CouldNotDetermineMessageSource', 0);
});

test('what depends on a moved job does not go on as if it had run', async () => {
  await deadLetters('tied', 'tied-dead', []);
  const dependant = await api.enqueue('after', { dependsOn: [await api.enqueue('tied-dead')] });
  await start('tied-dead', { DestinationArn: arnOf('tied') });
  await catchUp();
  expect([(await api.job(dependant)).state, (await countsOf('tied')).ready]).toEqual(['cancelled', 1]);
});

test('a job that is being erased gets no copy', async () => {
  const [id] = await deadLetters('erased', 'erased-dead', [{}]);
  await sql(
    `insert into leasehold.erasures (job_id, asked_at, subject, queue) values ($1, leasehold.now(), gen_random_uuid(), 'erased-dead')`,
    [id],
  );
  await start('erased-dead');
  await clock.advance(40);
  await clock.advance(5);
  expect(await latest('erased-dead')).toMatchObject({
    Status: 'COMPLETED',
    ApproximateNumberOfMessagesMoved: 0,
  });
});

test('a start, list or cancel that makes no sense is refused', async () => {
  await deadLetters('picky', 'picky-dead', []);
  await queues.create('picky.fifo');
  const { client } = await sqsKey(stack, { queues: ['picky-dead'] });
  const { TaskHandle } = await start('picky-dead');
  await sqs.deleteQueue({ QueueUrl: 'picky-dead' });
  await queues.create('picky-dead');
  const cases = {
    InvalidParameterValue: [
      () => start('picky'),
      () => start('picky-dead', { SourceArn: 'picky-dead' }),
      () => start('picky-dead', { DestinationArn: arnOf('picky-dead') }),
      () => start('picky-dead', { DestinationArn: arnOf('picky.fifo') }),
      () => start('picky-dead', { MaxNumberOfMessagesPerSecond: 501 }),
      () => start('picky-dead', { MaxNumberOfMessagesPerSecond: 0 }),
      () => sqs.listMessageMoveTasks({ SourceArn: arnOf('picky-dead'), MaxResults: 11 }),
      () => sqs.cancelMessageMoveTask({ TaskHandle: 'nonsense' }),
    ],
    ResourceNotFoundException: [
      () => start('absent'),
      () => start('picky-dead', { DestinationArn: arnOf('absent') }),
      () => sqs.cancelMessageMoveTask({ TaskHandle }),
    ],
    AccessDenied: [() => start('picky-dead', { DestinationArn: arnOf('picky') }, client)],
  };
  for (const [name, calls] of Object.entries(cases))
    for (const call of calls) expect((await refusalOf(call())).name, String(call)).toBe(name);
});

test('the latest ten tasks of a queue are kept, for two weeks', async () => {
  await deadLetters('old', 'old-dead', []);
  for (let rate = 1; rate <= 12; rate++) await start('old-dead', { MaxNumberOfMessagesPerSecond: rate });
  const { Results } = await sqs.listMessageMoveTasks({ SourceArn: arnOf('old-dead'), MaxResults: 10 });
  expect(Results.map((task) => task.MaxNumberOfMessagesPerSecond)).toEqual([12, 11, 10, 9, 8, 7, 6, 5, 4, 3]);
  expect(await sql(`select from leasehold.sqs_tasks where queue = 'old-dead'`)).toHaveLength(10);
  await clock.advance(15 * 86_400);
  expect(await sql('select from leasehold.sqs_tasks')).toEqual([]);
});
