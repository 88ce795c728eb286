// A kept connection that closes with a request on it.
import { describe, expect, it, vi } from 'vitest';
import { Exchange } from '../../src/push/exchange.ts';
import { Pool } from '../../src/push/memory.ts';
import { Connections } from '../../src/push/network/connections.ts';
import { createDial } from '../../src/push/network/dial.ts';
import { createGuard } from '../../src/push/network/guard.ts';
import { Names } from '../../src/push/network/names.ts';
import { cleanUp } from '../support/index.ts';
import { LOOPBACK, startRawReceiver } from './support.ts';

let now = 0;
const reset = (socket) => socket.resetAndDestroy();
const close = (socket) => socket.end();
const later = (ms, end) => (socket) => {
  now += ms;
  end(socket);
};

/** Makes two requests, of which `end` meets the second. Gives that one's status, and how often it arrived. */
async function secondRequest(end) {
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  cleanUp(() => clock.mockRestore());
  let requests = 0;
  const receiver = await startRawReceiver((socket) =>
    ++requests === 2 ? end(socket) : socket.write('HTTP/1.1 200 OK\r\ncontent-length: 0\r\n\r\n'),
  );
  const connections = new Connections(createDial(createGuard(LOOPBACK.pushAllow), new Names()));
  cleanUp(() => connections.close());
  const channel = { connections, answers: new Pool(), resultBytes: 100 };
  const request = { method: 'POST', path: '/', body: Buffer.from('{}') };
  const terms = { url: new URL(receiver.url), request, timeoutMs: 60_000 };
  const exchange = () =>
    new Promise((done) => new Exchange(channel, terms, channel.answers.holding('q'), done));
  await exchange();
  const { status } = await exchange();
  return { status, arrivals: requests - 1 };
}

describe('a request', () => {
  it.each([
    ['closed at once', close],
    ['reset at once', reset],
  ])('is sent again if its connection is %s', async (_, end) => {
    expect(await secondRequest(end)).toEqual({ status: 200, arrivals: 2 });
  });

  it.each([
    ['closes after some work', later(400, close)],
    ['resets after some work', later(400, reset)],
    ['has begun its headers', (socket) => socket.end('HTTP/1.1 200 OK\r\n')],
    ['has sent a hint', (socket) => socket.end('HTTP/1.1 103 Hint\r\n\r\n')],
  ])('is not sent again if the receiver %s', async (_, end) => {
    expect(await secondRequest(end)).toEqual({ status: 0, arrivals: 1 });
  });
});
