import { createHash } from 'node:crypto';
import { describe, expect, test, vi } from 'vitest';
import { Problem } from '../../../src/contract/index.ts';
import { ACTIONS } from '../../../src/sqs/actions.ts';
import { SHAPES } from '../../../src/sqs/wire/shapes.ts';
import { cleanUp, startStack } from '../../support/index.ts';
import { refusalOf, sqsAt } from '../support.ts';
import { FORM, formOf, sendRaw, target } from './support.ts';

const MIB = 1024 * 1024;

describe('the two protocols', async () => {
  const { url, api } = await startStack();
  const query = (body, path = '/') =>
    sendRaw(url, {
      path,
      headers: FORM,
      body: typeof body === 'string' || Buffer.isBuffer(body) ? body : formOf(body),
    });
  const json = (action, body, path = '/') => sendRaw(url, { path, headers: target(action), body });
  const makeQueue = async (name) =>
    (await api.patch(`/v1/queues/${name}`, {})) && `${url}/000000000000/${name}`;

  function standIn(action, handle) {
    const spy = vi.spyOn(ACTIONS[action], 'handle').mockImplementation(handle);
    cleanUp(() => spy.mockRestore());
    return spy;
  }

  /** What the action is given, as JSON, so that a key such as `__proto__` shows. */
  async function inputOf(action, send) {
    const spy = standIn(action, async () => ({}));
    expect((await send()).message).toBeUndefined();
    return JSON.stringify(spy.mock.lastCall[1]);
  }

  test('every action has shapes', () => {
    expect(Object.keys(ACTIONS).sort()).toEqual(Object.keys(SHAPES).sort());
    expect(Object.keys(SHAPES)).toHaveLength(23);
  });

  test("a message's text survives XML, and matches its digest", async () => {
    const QueueUrl = await makeQueue('text');
    const text = ' a\r\nb\r]]> <![CDATA[ &amp; "\' +%20 \t\u0085\u2028 é 😀 ';
    const attribute = { Name: '__proto__', 'Value.DataType': 'String', 'Value.StringValue': text };
    const fields = Object.entries(attribute).map(([name, value]) => [`MessageAttribute.1.${name}`, value]);
    await query({ Action: 'SendMessage', QueueUrl, MessageBody: text, ...Object.fromEntries(fields) });
    const { xml, headers } = await query({ Action: 'ReceiveMessage', QueueUrl, MessageAttributeName: 'All' });
    expect(xml.ReceiveMessageResult[0].Message).toMatchObject([
      {
        Body: [text],
        MD5OfBody: [createHash('md5').update(text).digest('hex')],
        MessageAttribute: [{ Name: ['__proto__'], Value: [{ StringValue: [text], DataType: ['String'] }] }],
      },
    ]);
    expect(xml.ResponseMetadata).toEqual([{ RequestId: [headers['x-amzn-requestid']] }]);
  });

  test('the largest message fits however it is escaped, and a larger body is refused', async () => {
    const QueueUrl = await makeQueue('large');
    const escaped = `{"QueueUrl":"${QueueUrl}","MessageBody":"${'\\u003c'.repeat(MIB)}"}`;
    expect((await json('SendMessage', escaped)).status).toBe(200);
    expect((await query({ Action: 'SendMessage', QueueUrl, MessageBody: '"'.repeat(MIB) })).status).toBe(200);
    expect(await json('SendMessage', ' '.repeat(8 * MIB + 1))).toMatchObject({
      code: 'InvalidParameterValue',
      message: expect.stringContaining('8388608 bytes'),
    });
  });

  test.each([
    ['GetQueueAttributes', 'AttributeName.10=b&AttributeName.9=a', { AttributeNames: ['a', 'b'] }],
    ['GetQueueAttributes', 'AttributeName=All', { AttributeNames: ['All'] }],
    ['GetQueueAttributes', 'AttributeNames.member.1=All', { AttributeNames: ['All'] }],
    ['GetQueueAttributes', 'AttributeNames=&Unknown.1=x&&', { AttributeNames: [] }],
    ['SetQueueAttributes', 'Attribute.Name=a&Attribute.Value=', { Attributes: { a: '' } }],
    ['SetQueueAttributes', 'Attribute.1.Value=b+c&Attribute.1.Name=a', { Attributes: { a: 'b c' } }],
    ['TagQueue', 'Tag.1.Key=__proto__&Tag.1.Value=a', { Tags: { ['__proto__']: 'a' } }],
    ['TagQueue', 'Tags.entry.1.key=a&Tags.entry.1.value=b', { Tags: { a: 'b' } }],
    ['DeleteMessageBatch', '__proto__.Entries=1', { Entries: [] }],
    ['ReceiveMessage', 'WaitTimeSeconds=5', { WaitTimeSeconds: 5 }],
  ])('%s reads %s', async (action, form, input) => {
    expect(await inputOf(action, () => query(`Action=${action}&QueueUrl=q&${form}`))).toBe(
      JSON.stringify({ QueueUrl: 'q', ...input }),
    );
  });

  test('JSON keeps odd keys, and passes over nulls and unknown members', async () => {
    const body = '{"QueueName":"q","Attributes":null,"New":1,"tags":{"__proto__":"a","b":null}}';
    expect(await inputOf('CreateQueue', () => json('CreateQueue', body))).toBe(
      '{"QueueName":"q","tags":{"__proto__":"a"}}',
    );
  });

  test.each([
    ['a form', () => query('Action=ListQueueTags', '/123456789012/a.fifo/')],
    ['a GET', () => sendRaw(url, { method: 'GET', path: '/000000000000/a%2Efifo?Action=ListQueueTags' })],
    ['JSON', () => json('ListQueueTags', '', '//000000000000/a.fifo')],
  ])('the path names the queue for %s', async (_, send) => {
    expect(await inputOf('ListQueueTags', send)).toBe('{"QueueUrl":"a.fifo"}');
  });

  const send = 'Action=SendMessage&QueueUrl=q&MessageBody=a';
  const attribute = `${send}&MessageAttribute.1.Name=a&MessageAttribute.1.Value`;
  test.each([
    ['QueueUrl=q', 'MissingAction', 'Action'],
    ['Action=constructor', 'InvalidAction', 'constructor'],
    ['Action=%3C%00%0B%EF%BF%BF%26', 'InvalidAction', '<\ufffd\ufffd\ufffd&'],
    ['Action=SendMessage&QueueUrl=q', 'MissingParameter', 'MessageBody'],
    [`${send}%FF`, 'MalformedQueryString', 'MessageBody'],
    [`${send}%ED%A0%80`, 'MalformedQueryString', 'MessageBody'],
    [`${send}&MessageBody=b`, 'InvalidParameterValue', 'MessageBody is given twice'],
    [`${send}&DelaySeconds=1.5`, 'InvalidParameterValue', 'DelaySeconds'],
    [`${send}&DelaySeconds=4294967296`, 'InvalidParameterValue', 'DelaySeconds'],
    [`${send}&MessageAttribute.4294967295.Name=a`, 'InvalidParameterValue', 'numbered from 1'],
    [`${send}&MessageAttribute.1.Name=a`, 'MissingParameter', 'MessageAttribute.1.Value'],
    [
      `${attribute}.DataType=Binary&MessageAttribute.1.Value.BinaryValue=a*b`,
      'InvalidParameterValue',
      'base64',
    ],
    [`${send}${'&a'.repeat(2000)}`, 'InvalidParameterValue', 'more than 2000 values'],
    [`${send}&${'a'.repeat(4097)}`, 'InvalidParameterValue', 'a name of more than'],
    [Buffer.from(`${send}é`, 'latin1'), 'InvalidParameterValue', 'UTF-8'],
  ])('bad form %# gets its cause', async (body, code, cause) => {
    expect(await query(body)).toMatchObject({ status: 400, code, message: expect.stringContaining(cause) });
  });

  test.each([
    ['{"QueueUrl":', 'SerializationException', 'not valid JSON'],
    ['[]', 'SerializationException', 'object'],
    ['{"QueueUrl":1}', 'InvalidParameterValue', 'QueueUrl must be a string'],
    ['{"QueueUrl":"q","Tags":[]}', 'InvalidParameterValue', 'Tags must be an object'],
    ['{"QueueUrl":"q","Tags":{"\\ud800":"a"}}', 'InvalidParameterValue', 'surrogate'],
    ['{"QueueUrl":"q","Tags":{"a":"\\u0000"}}', 'InvalidParameterValue', 'Tags.a holds a NUL'],
    ['['.repeat(5000), 'InvalidParameterValue', 'more than 2000 values'],
    [`{"${'a'.repeat(5000)}":1}`, 'InvalidParameterValue', 'a name of more than'],
  ])('bad JSON %# gets its cause', async (body, code, cause) => {
    expect(await json('TagQueue', body)).toMatchObject({
      status: 400,
      code,
      message: expect.stringContaining(cause),
    });
  });

  test("commas in a message's text are not counted as values", async () => {
    const input = { QueueUrl: 'q', MessageBody: '\\",:['.repeat(3000) };
    expect(await inputOf('SendMessage', () => json('SendMessage', input))).toBe(JSON.stringify(input));
  });

  test('an error has its shape for the SDK, and its old code in both protocols', async () => {
    const code = 'AWS.SimpleQueueService.NonExistentQueue';
    const refusal = await refusalOf(sqsAt(url).receiveMessage({ QueueUrl: `${url}/000000000000/none` }));
    expect(refusal).toMatchObject({ name: 'QueueDoesNotExist', code, status: 400 });
    const { xml } = await query('Action=ReceiveMessage&QueueUrl=none');
    expect(xml).toMatchObject({
      Error: [{ Type: ['Sender'], Code: [code] }],
      RequestId: [expect.any(String)],
    });
  });

  test.each([
    ['unavailable', 2],
    ['queue_full', 2],
    ['forbidden', 1],
    ['invalid_request', 1],
  ])('after the problem %s the SDK has tried %i times', async (code, tries) => {
    const spy = standIn('ListQueues', () => Promise.reject(new Problem(code, 'The cause.')));
    expect((await refusalOf(sqsAt(url, { maxAttempts: 2 }).listQueues({}))).message).toBe('The cause.');
    expect(spy).toHaveBeenCalledTimes(tries);
  });
});
