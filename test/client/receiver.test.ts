import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import { defineTask, Leasehold, Receiver, ReleaseJob } from '../../src/client/index.ts';
import { cleanUp } from '../support/index.ts';
import { bodyOf, delivery, SECRET } from './deliveries.ts';
import { untilAborted } from './real.ts';

const receiverOf = (handler, options) => new Receiver({ secret: SECRET, handler, ...options });

async function answerOf(receiver, init = delivery()) {
  const response = await receiver.fetch(new Request('http://127.0.0.1/', init));
  return {
    status: response.status,
    text: await response.text(),
    retryAfter: response.headers.get('retry-after'),
  };
}

async function listening(listener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  cleanUp(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

test("a task's payload is exact, and the client's middleware is outside the receiver's", async () => {
  const count = defineTask({ name: 'count', queue: 'work', payload: z.bigint() });
  const wrapping = (name) => ({ handle: async (_, next) => ({ [name]: await next() }) });
  const receiver = receiverOf(undefined, {
    tasks: [count.handler(({ payload }) => payload + 2n)],
    client: new Leasehold({ middleware: [wrapping('outer')] }),
    middleware: [wrapping('inner')],
  });
  const body = bodyOf({ type: 'count', payload: 'N' }).replace('"N"', '9007199254740993');
  expect(await answerOf(receiver, delivery({}, { body }))).toMatchObject({
    status: 200,
    text: '{"outer":{"inner":9007199254740995}}',
  });
});

test.each([
  [undefined, 429, '1'],
  [1.2, 429, '2'],
  [Infinity, 429, '3600'],
  [-1, 500, null],
  ['soon', 500, null],
])('a release for %s seconds is answered with %i', async (delaySeconds, status, retryAfter) => {
  const receiver = receiverOf(() => Promise.reject(new ReleaseJob({ delaySeconds })));
  expect(await answerOf(receiver)).toMatchObject({ status, retryAfter });
});

test.each([
  ['step', ({ step }, work) => step('a', work)],
  ['sleep', ({ sleep }) => sleep('a', 1)],
  ['callAll', ({ callAll }) => callAll('a', [{}])],
  ['inputs', ({ inputs }) => inputs()],
  ['checkpoint', ({ checkpoint }) => checkpoint(1)],
  ['addChildren', ({ addChildren }) => addChildren([{}])],
])('%s fails the job for good, before any work that would be lost', async (_, call) => {
  const work = vi.fn();
  const receiver = receiverOf(async (_, context) => work(await call(context, work)));
  expect(await answerOf(receiver)).toMatchObject({
    status: 410,
    text: expect.stringMatching(/^A pushed job has no lease/),
  });
  expect(work).not.toHaveBeenCalled();
});

test('a line of the log goes to the console, and cannot forge another', async () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  cleanUp(() => warn.mockRestore());
  await answerOf(receiverOf((_, { log }) => ['a\nb', 'c'].map((line) => log.warn(line))));
  expect(warn.mock.calls).toEqual([['Job 7: a\\u000ab'], ['Job 7: c']]);
});

test('the signal of a fetch handler follows that of its request', async () => {
  const caller = new AbortController();
  const receiver = receiverOf((job, context) => {
    setImmediate(() => caller.abort());
    return untilAborted(job, context);
  });
  expect(await answerOf(receiver, { ...delivery(), signal: caller.signal })).toMatchObject({ status: 500 });
});

test('a body without an end is refused at the limit', async () => {
  const body = new ReadableStream({ pull: (stream) => stream.enqueue(new Uint8Array(100)) });
  const receiver = receiverOf(() => {}, { maxBodyBytes: 1000 });
  expect(await answerOf(receiver, { ...delivery(), body, duplex: 'half' })).toMatchObject({ status: 413 });
});

test('a body that a parser has read is named as the cause, unless its bytes were kept', async () => {
  const receiver = receiverOf(() => 'done');
  const url = await listening(async (request, response) => {
    const bytes = await buffer(request);
    request.body = JSON.parse(bytes);
    request[request.url.slice(1)] = bytes;
    await receiver.node(request, response);
  });
  const textAt = async (path) => (await fetch(`${url}/${path}`, delivery())).text();
  expect(await textAt('nowhere')).toMatch(/before any body parser/);
  expect([await textAt('body'), await textAt('rawBody')]).toEqual(['"done"', '"done"']);

  const request = new Request(url, delivery());
  await request.json();
  expect(await (await receiver.fetch(request)).text()).toMatch(/before any body parser/);
});
