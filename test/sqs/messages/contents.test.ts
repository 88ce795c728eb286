import { expect, test } from 'vitest';
import { startStack } from '../../support/index.ts';
import { refusalOf, sqsAt } from '../support.ts';
import { jobIdOf, queueOn } from './queue.ts';

const { api, url, sql } = await startStack({ steered: true });
const sqs = sqsAt(url);
const text = (StringValue, DataType = 'String') => ({ DataType, StringValue });
const MIB = 2 ** 20;

test('a message is a job, with its body as the payload and its attributes as metadata', async () => {
  const queue = await queueOn(sqs);
  const body = '{"n": 12345678901234567890}\r\n\t"𝄞"';
  const sent = await queue.send(body, {
    MessageGroupId: 'tenant-1',
    MessageAttributes: { traceparent: text('00-ab'), size: text('1.50', 'Number.float') },
  });
  expect(sent.MessageId).toMatch(/^[0-9a-f]{8}-[0-9a-f]{4}-4\d{3}-8\d{3}-\d{12}$/);
  const [job] = await api.claim(queue.name);
  expect(job).toMatchObject({ id: jobIdOf(sent), payload: body, group: 'tenant-1' });
  expect(job.metadata).toEqual({
    'AWS.SenderId': '000000000000',
    traceparent: '00-ab',
    size: '1.50',
    'AWS.Type.size': 'Number.float',
  });
});

test("a message id begins with its database's own digits, since every database counts from 1", async () => {
  const [{ installation }] = await sql('select installation from leasehold.service');
  const { MessageId } = await (await queueOn(sqs)).send('a');
  expect(MessageId.slice(0, 13)).toBe(installation.slice(0, 13));
});

test.each([
  ['"text"', 'text'],
  ['{"n": 12345678901234567890}', '{"n": 12345678901234567890}'],
  ['null', 'null'],
  ['""', '""'],
  ['"a\\u0000b"', '"a\\u0000b"'],
  ['"\\ud800"', '"\\ud800"'],
  ['["\uffff"]', '["\\uffff"]'],
])('the native payload %j is received as %j', async (payload, body) => {
  const queue = await queueOn(sqs);
  await api.post(`/v1/queues/${queue.name}/jobs`, `{"payload": ${payload}}`);
  expect(await queue.bodies()).toEqual([body]);
});

test('native metadata is received as attributes, as far as SQS can carry it', async () => {
  const queue = await queueOn(sqs);
  await api.enqueue(queue.name, {
    metadata: { kept: 'yes', 'a b': 'x', empty: '', bell: '\u0007', 'aws.x': 'y' },
  });
  const [message] = await queue.receive({ MessageAttributeNames: ['All'] });
  expect(message.MessageAttributes).toEqual({ kept: text('yes') });
});

test('a receive gives the attributes that it names, with the digest of those alone', async () => {
  const queue = await queueOn(sqs, { VisibilityTimeout: 0 });
  const picture = { DataType: 'Binary.png', BinaryValue: Uint8Array.of(0, 255, 13) };
  const all = { 'b.one': text('é'), 'b.two': picture, a: text('1', 'Number'), constructor: text('c') };
  const whole = await queue.send('a', { MessageAttributes: all });
  const part = await (await queueOn(sqs)).send('a', {
    MessageAttributes: { 'b.two': picture, 'b.one': text('é') },
  });
  const named = async (...MessageAttributeNames) => (await queue.receive({ MessageAttributeNames }))[0];

  for (const name of ['All', '.*']) {
    expect(await named(name)).toMatchObject({
      MessageAttributes: all,
      MD5OfMessageAttributes: whole.MD5OfMessageAttributes,
    });
  }
  expect((await named('b.*')).MD5OfMessageAttributes).toBe(part.MD5OfMessageAttributes);
  expect(Object.keys((await named('a', 'absent')).MessageAttributes)).toEqual(['a']);
  expect(await named()).not.toHaveProperty('MD5OfMessageAttributes');
});

test('a mebibyte fits, as a body that doubles in JSON or as an attribute', async () => {
  const queue = await queueOn(sqs);
  const body = '"'.repeat(MIB);
  const blob = { DataType: 'Binary', BinaryValue: new Uint8Array(MIB - 8).fill(7) };
  await queue.send(body);
  const sent = await queue.send('a', { MessageAttributes: { b: blob } });
  const received = [];
  while (received.length < 2) received.push(...(await queue.receive({ MessageAttributeNames: ['All'] })));
  expect(received[0].Body === body).toBe(true);
  expect(received[1].MD5OfMessageAttributes).toBe(sent.MD5OfMessageAttributes);
  expect((await api.get(`/v1/jobs?queue=${queue.name}`)).jobs).toHaveLength(2);
});

const attribute = (name, value) => ({ MessageAttributes: { [name]: value } });
const eleven = Object.fromEntries([...'abcdefghijk'].map((name) => [name, text('x')]));

test.each([
  ['an empty body', { MessageBody: '' }, 'MissingParameter', 'MessageBody'],
  ['a control character', { MessageBody: 'a\u0001' }, 'InvalidMessageContents', '#x1'],
  ['half a character', { MessageBody: 'a\ud800' }, /^Invalid/, /./],
  [
    'a byte too many',
    { MessageBody: 'é'.repeat(MIB / 2 - 3), ...attribute('a', text('b')) },
    'InvalidParameterValue',
    `${MIB} bytes`,
  ],
  ['a long delay', { DelaySeconds: 901 }, 'InvalidParameterValue', 'DelaySeconds must be >= 0 and <= 900'],
  ['a group with a space', { MessageGroupId: 'a b' }, 'InvalidParameterValue', 'MessageGroupId'],
  ['a deduplication id', { MessageDeduplicationId: 'a' }, 'InvalidParameterValue', 'queue type'],
  ['eleven attributes', { MessageAttributes: eleven }, 'InvalidParameterValue', '[11]'],
  ['a reserved name', attribute('aWs.Type.a', text('x')), 'InvalidParameterValue', 'reserved'],
  ['two periods', attribute('a..b', text('x')), 'InvalidParameterValue', 'period'],
  ['an unknown type', attribute('a', text('x', 'Text')), 'InvalidParameterValue', 'type'],
  ['an empty value', attribute('a', text('')), 'InvalidParameterValue', 'non-empty'],
  ['text as binary', attribute('a', text('x', 'Binary')), 'InvalidParameterValue', 'non-empty'],
  ['a word as a number', attribute('a', text('one', 'Number')), 'InvalidParameterValue', 'number'],
  [
    'an unknown system attribute',
    { MessageSystemAttributes: { Other: text('x') } },
    'InvalidParameterValue',
    'Other',
  ],
])('%s is refused, and nothing is stored', async (_, fields, code, words) => {
  const queue = await queueOn(sqs);
  const refusal = await refusalOf(queue.send('a', fields));
  expect(refusal.name).toMatch(code);
  expect(refusal.message).toMatch(words);
  expect(await queue.bodies()).toEqual([]);
});

test("a batch's bad entries fail alone", async () => {
  const { QueueUrl, receive } = await queueOn(sqs);
  const Entries = ['a', '\u0002', 'c'].map((MessageBody, n) => ({ Id: `e${n}`, MessageBody }));
  const sent = await sqs.sendMessageBatch({ QueueUrl, Entries });
  expect(sent.Successful.map(({ Id }) => Id)).toEqual(['e0', 'e2']);
  expect(sent.Failed).toMatchObject([{ Id: 'e1', Code: 'InvalidMessageContents', SenderFault: true }]);

  const [a, c] = await receive();
  expect([a.MessageId, c.MessageId]).toEqual(sent.Successful.map(({ MessageId }) => MessageId));
  const changed = await sqs.changeMessageVisibilityBatch({
    QueueUrl,
    Entries: [
      { Id: 'long', ReceiptHandle: a.ReceiptHandle, VisibilityTimeout: 43_201 },
      { Id: 'now', ReceiptHandle: c.ReceiptHandle, VisibilityTimeout: 0 },
    ],
  });
  expect(changed).toMatchObject({ Successful: [{ Id: 'now' }], Failed: [{ Id: 'long' }] });
  const handles = ['junk', a.ReceiptHandle, a.ReceiptHandle];
  const deleted = await sqs.deleteMessageBatch({
    QueueUrl,
    Entries: handles.map((ReceiptHandle, n) => ({ Id: `e${n}`, ReceiptHandle })),
  });
  expect(deleted).toMatchObject({
    Successful: [{ Id: 'e1' }, { Id: 'e2' }],
    Failed: [{ Id: 'e0', Code: 'ReceiptHandleIsInvalid' }],
  });
  expect((await api.job(jobIdOf(a))).state).toBe('completed');
});

test.each(
  [
    ['EmptyBatchRequest', []],
    ['TooManyEntriesInBatchRequest', [...'abcdefghijk']],
    ['BatchEntryIdsNotDistinct', ['a', 'b', 'a']],
    ['InvalidBatchEntryId', ['a', 'b c']],
    ['BatchRequestTooLong', ['a', 'b'], 'x'.repeat(MIB / 2 + 1)],
  ].map(([name, ids, body = 'x']) => ({ name, ids, body })),
)('$name refuses a whole batch', async ({ name, ids, body }) => {
  const { QueueUrl, bodies } = await queueOn(sqs);
  const Entries = ids.map((Id) => ({ Id, MessageBody: body }));
  expect(await refusalOf(sqs.sendMessageBatch({ QueueUrl, Entries }))).toMatchObject({ name });
  expect(await bodies()).toEqual([]);
});
