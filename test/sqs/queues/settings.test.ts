import { describe, expect, test } from 'vitest';
import { startStack } from '../../support/index.ts';
import { refusalOf, sqsKey } from '../support.ts';
import { arnOf, queuesOf, redriveTo } from './support.ts';

const stack = await startStack({
  instances: 2,
  steered: true,
  adminKey: 'a'.repeat(32),
  secret: 's'.repeat(32),
});
const { api } = stack;
const sqs = (await sqsKey(stack)).client;
const other = (await sqsKey(stack.instances[1])).client;
const queues = queuesOf(sqs);
await queues.create('dead');
await queues.create('dead.fifo');

const nameOfRefusal = async (call) => (await refusalOf(call)).name;
const audited = async (target) => (await api.get(`/v1/audit?target=${target}`)).entries.toReversed();
const onBoth = (count, act) =>
  Promise.all(Array.from({ length: count }, (_, n) => act(n % 2 ? sqs : other, n)));

describe('CreateQueue', () => {
  test("gives SQS's defaults, natively too", async () => {
    expect(await queues.create('plain')).toBe(`${stack.url}/000000000000/plain`);
    const { CreatedTimestamp, LastModifiedTimestamp, ...attributes } = await queues.get('plain');
    expect(attributes).toEqual({
      QueueArn: arnOf('plain'),
      ApproximateNumberOfMessages: '0',
      ApproximateNumberOfMessagesNotVisible: '0',
      ApproximateNumberOfMessagesDelayed: '0',
      VisibilityTimeout: '30',
      MaximumMessageSize: '1048576',
      MessageRetentionPeriod: '345600',
      DelaySeconds: '0',
      ReceiveMessageWaitTimeSeconds: '0',
      SqsManagedSseEnabled: 'true',
    });
    expect(CreatedTimestamp).toMatch(/^\d{10}$/);
    expect(LastModifiedTimestamp).toBe(CreatedTimestamp);
    const { defaults, groupOrdered, sqs: shown } = await api.get('/v1/queues/plain');
    expect([defaults, groupOrdered, shown]).toEqual([
      { leaseSeconds: 30, expiresInSeconds: 345_600, maxAttempts: 10_000 },
      false,
      {},
    ]);
  });

  test('keeps every attribute, and shows natively those with an effect', async () => {
    const given = {
      DelaySeconds: '900',
      MaximumMessageSize: '1024',
      MessageRetentionPeriod: '60',
      ReceiveMessageWaitTimeSeconds: '20',
      VisibilityTimeout: '0',
      Policy: '{ "Version": "2012-10-17", "Statement": [] }',
      RedrivePolicy:
        '{"maxReceiveCount": 3, "deadLetterTargetArn": "arn:aws-cn:sqs:cn-north-1:123456789012:dead.fifo"}',
      RedriveAllowPolicy: '{"redrivePermission":"denyAll"}',
      KmsMasterKeyId: 'alias/aws/sqs',
      KmsDataKeyReusePeriodSeconds: '600',
      SqsManagedSseEnabled: 'false',
      FifoQueue: 'true',
      ContentBasedDeduplication: 'true',
      DeduplicationScope: 'messageGroup',
      FifoThroughputLimit: 'perMessageGroupId',
    };
    await queues.create('full.fifo', given, { team: 'billing' });
    expect(await queues.get('full.fifo', Object.keys(given))).toEqual(given);
    await queues.create('full.fifo', given);
    const { groupOrdered, sqs: shown } = await api.get('/v1/queues/full.fifo');
    expect(groupOrdered).toBe(true);
    expect(shown).toEqual({
      delaySeconds: 900,
      maxMessageBytes: 1024,
      waitSeconds: 20,
      visibleAtOnce: true,
      deduplicatesByContent: true,
      deduplicatesByGroup: true,
      redrive: { queue: 'dead.fifo', maxReceiveCount: 3 },
    });
  });

  test('refuses a repeat only if a given attribute means something else', async () => {
    await queues.create('again', {
      VisibilityTimeout: '10',
      RedrivePolicy: redriveTo('dead', 5),
      Policy: '{"a":1,"b":2}',
    });
    for (const same of [
      {},
      { DelaySeconds: '0' },
      { RedrivePolicy: redriveTo('dead', '5') },
      { Policy: '{"b":2, "a":1}' },
    ])
      await queues.create('again', same);
    for (const differing of [{ VisibilityTimeout: '30' }, { RedrivePolicy: '' }, { Policy: '{"a":2}' }])
      expect(await refusalOf(queues.create('again', differing))).toMatchObject({
        code: 'QueueAlreadyExists',
      });
    expect((await audited('again')).map(({ action }) => action)).toEqual(['sqs:CreateQueue']);
  });

  test('lets one of several rivals win, on any instance', async () => {
    const outcomes = await onBoth(8, (client, n) =>
      queuesOf(client)
        .create('raced', { DelaySeconds: String(n) })
        .then(
          () => String(n),
          ({ name }) => name,
        ),
    );
    expect(outcomes.filter((outcome) => outcome !== 'QueueNameExists')).toEqual([
      (await queues.get('raced')).DelaySeconds,
    ]);
    expect(await audited('raced')).toHaveLength(1);
  });

  test('takes over a native queue with its settings', async () => {
    await api.patch('/v1/queues/native', { concurrency: 3, defaults: { leaseSeconds: 90 } });
    expect((await api.get('/v1/queues/native')).sqs).toBe(null);
    expect(await nameOfRefusal(queues.create('native', { VisibilityTimeout: '30' }))).toBe('QueueNameExists');
    await queues.create('native', { DelaySeconds: '5' });
    const { concurrency, defaults, sqs: shown } = await api.get('/v1/queues/native');
    expect([concurrency, defaults, shown]).toEqual([3, { leaseSeconds: 90 }, { delaySeconds: 5 }]);

    await api.enqueue('native.fifo');
    expect(await nameOfRefusal(queues.set('native.fifo', { DelaySeconds: '1' }))).toBe(
      'UnsupportedOperation',
    );
    await queues.create('native.fifo');
    expect(await api.get('/v1/queues/native.fifo')).toMatchObject({
      groupOrdered: true,
      counts: { ready: 1 },
    });
  });

  test.each([
    ['', {}],
    ['x'.repeat(81), {}],
    ['a/b', {}],
    ['a:b', {}],
    ['a\0', {}],
    ['a.fifo', {}],
    ['a', { FifoQueue: 'true' }],
    ['.fifo', { FifoQueue: 'true' }],
  ])('refuses the name %j with %j', async (QueueName, Attributes) => {
    expect(await refusalOf(sqs.createQueue({ QueueName, Attributes }))).toMatchObject({
      code: 'InvalidParameterValue',
    });
  });
});

describe('attributes', () => {
  const allowing = (policy) => ({ RedriveAllowPolicy: JSON.stringify(policy) });
  const refused = {
    InvalidAttributeName: [
      { Colour: 'red' },
      { constructor: '1' },
      { QueueArn: arnOf('a') },
      { ContentBasedDeduplication: 'true' },
      { DeduplicationScope: 'queue' },
      { FifoThroughputLimit: 'perQueue' },
    ],
    InvalidAttributeValue: [
      ...['901', '-1', '1.5', '', '1e2'].map((DelaySeconds) => ({ DelaySeconds })),
      ...['1023', '1048577'].map((MaximumMessageSize) => ({ MaximumMessageSize })),
      ...['59', '1209601'].map((MessageRetentionPeriod) => ({ MessageRetentionPeriod })),
      { ReceiveMessageWaitTimeSeconds: '21' },
      { VisibilityTimeout: '43201' },
      { KmsDataKeyReusePeriodSeconds: '59' },
      { KmsMasterKeyId: 'a\x01' },
      { KmsMasterKeyId: 'key', SqsManagedSseEnabled: 'true' },
      { SqsManagedSseEnabled: 'yes' },
      { FifoQueue: 'true' },
      ...['{', '[]', `{"a":"${'x'.repeat(20_480)}"}`, `{"a":${'['.repeat(9000)}${']'.repeat(9000)}}`].map(
        (Policy) => ({ Policy }),
      ),
    ],
    InvalidParameterValue: [
      ...['absent', 'strict', 'dead.fifo', 'choosy'].map((name) => ({ RedrivePolicy: redriveTo(name) })),
      ...[0, 1001, 1.5, [1], null].map((count) => ({ RedrivePolicy: redriveTo('dead', count) })),
      ...['{"maxReceiveCount":1}', '{"deadLetterTargetArn":"dead"}', '{"other":1}', 'no'].map(
        (RedrivePolicy) => ({ RedrivePolicy }),
      ),
      allowing({ redrivePermission: 'some' }),
      allowing({ redrivePermission: 'byQueue' }),
      allowing({ redrivePermission: 'byQueue', sourceQueueArns: Array(11).fill(arnOf('a')) }),
      allowing({ redrivePermission: 'allowAll', sourceQueueArns: [arnOf('a')] }),
    ],
  };

  test('a bad one is refused, and its companions are not stored', async () => {
    await queues.create('strict');
    await queues.create(
      'choosy',
      allowing({ redrivePermission: 'byQueue', sourceQueueArns: [arnOf('chosen')] }),
    );
    await queues.create('chosen', { RedrivePolicy: redriveTo('choosy') });
    const before = await queues.get('strict');
    for (const [code, cases] of Object.entries(refused)) {
      for (const attributes of cases) {
        const refusal = await refusalOf(queues.set('strict', { VisibilityTimeout: '7', ...attributes }));
        expect(refusal.code, JSON.stringify(attributes).slice(0, 100)).toBe(code);
      }
    }
    expect(await queues.get('strict')).toEqual(before);
    expect(await nameOfRefusal(queues.set('dead.fifo', { FifoThroughputLimit: 'perMessageGroupId' }))).toBe(
      'InvalidAttributeValue',
    );
    await refusalOf(queues.create('never', { RedrivePolicy: redriveTo('absent') }));
    expect(await nameOfRefusal(sqs.getQueueUrl({ QueueName: 'never' }))).toBe('QueueDoesNotExist');
    expect((await refusalOf(queues.get('strict', ['All', 'Colour']))).message).toBe(
      'Unknown Attribute Colour.',
    );
  });

  test('an empty value removes one, and each kind of encryption ends the other', async () => {
    await queues.create('undone', {
      RedrivePolicy: redriveTo('dead', '2'),
      Policy: '{"a":1}',
      KmsMasterKeyId: 'key',
    });
    const names = [
      'RedrivePolicy',
      'Policy',
      'KmsMasterKeyId',
      'KmsDataKeyReusePeriodSeconds',
      'SqsManagedSseEnabled',
    ];
    expect(Object.values(await queues.get('undone', names)).sort()).toEqual(
      [redriveTo('dead', 2), '{"a":1}', 'key', '300', 'false'].sort(),
    );
    await stack.clock.advance(5);
    await queues.set('undone', { RedrivePolicy: '', Policy: '', SqsManagedSseEnabled: 'true' });
    expect(await queues.get('undone', names)).toEqual({ SqsManagedSseEnabled: 'true' });
    expect((await api.get('/v1/queues/undone')).sqs).toEqual({});
    const { CreatedTimestamp, LastModifiedTimestamp } = await queues.get('undone');
    expect(LastModifiedTimestamp - CreatedTimestamp).toBeGreaterThanOrEqual(5);
  });

  test('the counts are exact, of a native queue too', async () => {
    const [first] = await api.enqueueAll('counted', [{}, {}, {}, { delaySeconds: 600 }]);
    await api.enqueueAll('counted', [{ dependsOn: [first] }, { dependsOn: [first] }]);
    await api.claim('counted');
    expect(await queues.get('counted')).toMatchObject({
      ApproximateNumberOfMessages: '2',
      ApproximateNumberOfMessagesNotVisible: '1',
      ApproximateNumberOfMessagesDelayed: '3',
    });
  });
});

test('changes that are made at once all last, beside native ones', async () => {
  const QueueUrl = await queues.create('busy');
  await Promise.all([
    onBoth(6, (client, n) => client.tagQueue({ QueueUrl, Tags: { [`tag${n}`]: '' } })),
    onBoth(4, (client, n) =>
      client.addPermission({ QueueUrl, Label: `label${n}`, AWSAccountIds: ['111122223333'], Actions: ['*'] }),
    ),
    queues.set('busy', { DelaySeconds: '1' }),
    queuesOf(other).set('busy', { MaximumMessageSize: '2000' }),
    api.patch('/v1/queues/busy', { concurrency: 2, defaults: { priority: 4 } }),
  ]);
  expect(Object.keys((await sqs.listQueueTags({ QueueUrl })).Tags)).toHaveLength(6);
  expect(JSON.parse((await queues.get('busy')).Policy).Statement).toHaveLength(4);
  expect(await api.get('/v1/queues/busy')).toMatchObject({
    concurrency: 2,
    defaults: { priority: 4 },
    sqs: { delaySeconds: 1, maxMessageBytes: 2000 },
  });
  expect(await audited('busy')).toHaveLength(14);
});

test('tags are replaced, removed and limited', async () => {
  const QueueUrl = await queues.create('tagged', {}, { a: '1', b: '2' });
  await sqs.tagQueue({ QueueUrl, Tags: { a: '<ü&>', c: '' } });
  await sqs.untagQueue({ QueueUrl, TagKeys: ['b', 'absent'] });
  const many = Object.fromEntries(Array.from({ length: 49 }, (_, n) => [n, '']));
  for (const Tags of [
    many,
    { '': 'x' },
    { ['k'.repeat(129)]: 'x' },
    { k: 'v'.repeat(257) },
    { 'k\x01': 'v' },
  ])
    expect(await refusalOf(sqs.tagQueue({ QueueUrl, Tags }))).toMatchObject({
      code: 'InvalidParameterValue',
    });
  expect((await sqs.listQueueTags({ QueueUrl })).Tags).toEqual({ a: '<ü&>', c: '' });
});

test('a permission is a statement of the policy', async () => {
  const own = { Sid: 'own', Effect: 'Deny' };
  const QueueUrl = await queues.create('shared', { Policy: JSON.stringify({ Id: 'mine', Statement: own }) });
  const permission = {
    QueueUrl,
    Label: 'them',
    AWSAccountIds: ['111122223333'],
    Actions: ['SendMessage', 'GetQueueUrl'],
  };
  await sqs.addPermission(permission);
  const added = {
    Sid: 'them',
    Effect: 'Allow',
    Principal: { AWS: 'arn:aws:iam::111122223333:root' },
    Action: ['SQS:SendMessage', 'SQS:GetQueueUrl'],
    Resource: arnOf('shared'),
  };
  expect(JSON.parse((await queues.get('shared')).Policy)).toEqual({ Id: 'mine', Statement: [own, added] });
  for (const fault of [
    { Label: 'them' },
    { Label: 'a b' },
    { AWSAccountIds: ['1'] },
    { Actions: ['DeleteQueue'] },
  ]) {
    const refusal = await refusalOf(sqs.addPermission({ ...permission, Label: 'new', ...fault }));
    expect(refusal.code).toBe('InvalidParameterValue');
  }
  for (const Label of ['own', 'them']) await sqs.removePermission({ QueueUrl, Label });
  expect(await queues.get('shared', ['Policy'])).toBeUndefined();
  expect((await refusalOf(sqs.removePermission({ QueueUrl, Label: 'own' }))).code).toBe(
    'InvalidParameterValue',
  );
});

test('lists go by prefix and by page', async () => {
  for (const name of ['page', 'page-1', 'page_2', 'pagf', 'pagdz'])
    await queues.create(name, { RedrivePolicy: redriveTo('dead') });
  await api.enqueue('page:native');
  expect(await queues.names({ QueueNamePrefix: 'page' })).toEqual([
    'page',
    'page-1',
    'page:native',
    'page_2',
  ]);
  for (const QueueNamePrefix of ['page.', 'Page', '%', 'é'])
    expect(await queues.names({ QueueNamePrefix })).toEqual([]);

  const paging = { QueueNamePrefix: 'page', MaxResults: 3 };
  const last = await sqs.listQueues({ ...paging, NextToken: (await sqs.listQueues(paging)).NextToken });
  expect([last.QueueUrls, last.NextToken]).toEqual([[`${stack.url}/000000000000/page_2`], undefined]);
  for (const fault of [{ MaxResults: 0 }, { MaxResults: 1001 }, { NextToken: '!' }])
    expect((await refusalOf(sqs.listQueues(fault))).code).toBe('InvalidParameterValue');

  const { client } = await sqsKey(stack, { scopes: ['read'], queues: ['dead', 'page*'] });
  const first = await client.listDeadLetterSourceQueues({ QueueUrl: 'dead', MaxResults: 2 });
  const rest = await client.listDeadLetterSourceQueues({ QueueUrl: 'dead', NextToken: first.NextToken });
  expect([...first.queueUrls, ...rest.queueUrls].map((url) => url.split('/').at(-1))).toEqual([
    'page',
    'page-1',
    'page_2',
  ]);
});

test("a key's scopes and queues apply", async () => {
  await queues.create('mine-a', { DelaySeconds: '3' });
  await api.enqueue('mine-native');
  const worker = (await sqsKey(stack, { scopes: ['work'], queues: ['mine-*'] })).client;
  const mine = queuesOf(worker);
  expect(await mine.names()).toEqual(['mine-a', 'mine-native']);
  await mine.create('mine-a', { DelaySeconds: '3' });
  await mine.create('mine-native');
  expect((await api.get('/v1/queues/mine-native')).sqs).toBe(null);

  const admin = (await sqsKey(stack, { queues: ['mine-*'] })).client;
  await api.put('/v1/limits/shared', { concurrency: 1 });
  await api.patch('/v1/queues/mine-limited', { limits: ['shared'] });
  for (const call of [
    () => mine.create('mine-b'),
    () => mine.create('mine-native', { DelaySeconds: '3' }),
    () => mine.get('dead'),
    () => mine.set('mine-a', { DelaySeconds: '4' }),
    () => worker.listQueueTags({ QueueUrl: 'mine-a' }),
    () => worker.purgeQueue({ QueueUrl: 'mine-a' }),
    () => worker.deleteQueue({ QueueUrl: 'mine-a' }),
    () => queuesOf(admin).create('theirs'),
    () => queuesOf(admin).set('mine-a', { RedrivePolicy: redriveTo('dead') }),
    () => admin.deleteQueue({ QueueUrl: 'mine-limited' }),
  ])
    expect((await refusalOf(call())).status, String(call)).toBe(403);
});

test('a name that only SQS allows works there, and breaks no native list', async () => {
  for (const name of ['_low', '-dash']) {
    await queues.create(name);
    await queues.send(name, 'hello');
    expect(await queues.receive(name)).toHaveLength(1);
    expect((await api.send('GET', `/v1/queues/${name}`)).status).toBe(400);
    expect((await api.get('/v1/queues?limit=1000')).queues.map((queue) => queue.name)).toContain(name);
    expect((await api.get('/v1/jobs?state=running')).jobs.map((job) => job.queue)).toContain(name);
  }
  expect(await api.get('/metrics')).toMatch(/queue="-dash".*\n[\s\S]*queue="_low"/);
});

test("a space around an attribute's name is overlooked", async () => {
  await queues.create('spaced', { 'VisibilityTimeout ': '7' });
  await queues.set('spaced', { ' DelaySeconds': '8' });
  expect(await queues.get('spaced')).toMatchObject({ VisibilityTimeout: '7', DelaySeconds: '8' });
});
