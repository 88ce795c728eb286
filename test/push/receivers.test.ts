// Receivers that are slow, broken or greedy.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import tls from 'node:tls';
import { describe, expect, it, vi } from 'vitest';
import { cleanUp, freePort, temporaryFolder, until } from '../support/index.ts';
import {
  hang,
  jobIn,
  logOf,
  pushOne,
  pushTo,
  startPushStack,
  startRawReceiver,
  startReceiver,
} from './support.ts';

const { api } = await startPushStack();
const OK = 'HTTP/1.1 200 OK\r\n';
const WHOLE = `${OK}content-length: 1\r\n\r\n7`;

function flood(stream, piece) {
  new Readable({
    read() {
      this.push(piece.repeat(1000));
    },
  }).pipe(stream);
}

describe('an attempt fails with its cause', () => {
  it.each([
    ['says nothing', hang, 'timeout'],
    ['stops within its headers', (socket) => socket.write(OK), 'timeout'],
    ['stops within its body', (socket) => socket.write(`${OK}content-length: 9\r\n\r\n1`), 'timeout'],
    ['stops within the body of a failure', (socket) => socket.write('HTTP/1.1 500 No\r\n\r\n1'), 'http_500'],
    ['hangs up', (socket) => socket.end(), 'connection_closed'],
    [
      'hangs up within its body',
      (socket) => socket.end(`${OK}content-length: 9\r\n\r\n1`),
      'connection_closed',
    ],
    ['speaks no HTTP', (socket) => socket.write('SSH-2.0\r\n'), 'bad_answer'],
    [
      'switches protocols',
      (socket) => socket.write('HTTP/1.1 101 Go\r\nupgrade: x\r\nconnection: upgrade\r\n\r\n'),
      'bad_answer',
    ],
    [
      'sends headers without end',
      (socket) => socket.write(OK, () => flood(socket, 'a: b\r\n')),
      'bad_answer',
    ],
    ['sends hints without end', (socket) => flood(socket, 'HTTP/1.1 103 Hint\r\n\r\n'), 'bad_answer'],
  ])('when the receiver %s', async (what, answer, code) => {
    const { url, sockets } = await startRawReceiver(answer);
    const { errors } = await pushOne(api, url, code === 'timeout' ? { timeoutSeconds: 0.1 } : {});
    expect(errors, what).toMatchObject([{ code }]);
    await until(() => [...sockets].every((socket) => socket.destroyed));
  });

  it("when the job's own timeout is the shorter", async () => {
    const receiver = await startReceiver(hang);
    const { errors } = await pushOne(api, receiver.url, { timeoutSeconds: 3600 }, { timeoutSeconds: 0.1 });
    expect(errors).toMatchObject([{ code: 'timeout' }]);
    await until(() => [...receiver.sockets].every((socket) => socket.destroyed));
  });

  it('when nothing listens', async () => {
    const { errors } = await pushOne(api, `http://127.0.0.1:${await freePort()}`);
    const message = 'No connection could be made to the receiver (ECONNREFUSED).';
    expect(errors).toMatchObject([{ code: 'connection_failed', message }]);
  });

  it('unless the certificate is trusted and is for that name', async () => {
    const cwd = await temporaryFolder();
    const make =
      'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=localhost';
    execFileSync('openssl', make.split(' '), { cwd, stdio: 'pipe' });
    const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(cwd, name)));
    const { url, deliveries } = await startReceiver(undefined, { key, cert });
    const named = url.replace('127.0.0.1', 'localhost');
    const failure = (reason) => [{ code: 'tls_failed', message: expect.stringContaining(reason) }];
    expect((await pushOne(api, named)).errors).toMatchObject(failure('SELF_SIGNED'));

    const { createSecureContext } = tls;
    const trust = vi.spyOn(tls, 'createSecureContext');
    trust.mockImplementation((options) => createSecureContext({ ...options, ca: cert }));
    cleanUp(() => trust.mockRestore());
    expect((await pushOne(api, url)).errors).toMatchObject(failure('ALTNAME'));
    expect(deliveries).toEqual([]);
    expect((await pushOne(api, named)).state).toBe('completed');
  });
});

describe('a connection', () => {
  it('is kept, and passes over a 100 Continue that was not asked for', async () => {
    const { url, sockets } = await startRawReceiver((socket) =>
      socket.write(`HTTP/1.1 100 Continue\r\n\r\n${WHOLE}`),
    );
    const queue = await pushTo(api, url, { concurrency: 1 });
    for (const id of await api.enqueueAll(queue, Array(3).fill({ maxAttempts: 1 })))
      expect(await jobIn(api, id, 'completed', 'failed')).toMatchObject({ errors: [], result: 7 });
    expect(sockets.size).toBe(1);
  });

  it('may end an answer by closing', async () => {
    const { url } = await startRawReceiver((socket) =>
      socket.end('HTTP/1.1 103 Hint\r\n\r\nHTTP/1.0 200 OK\r\n\r\n7'),
    );
    expect((await pushOne(api, url)).result).toBe(7);
  });

  it('ends a 204 at its headers, whatever length they give', async () => {
    const { url } = await startRawReceiver((socket) =>
      socket.write('HTTP/1.1 204 Done\r\ncontent-length: 2\r\n\r\nok'),
    );
    expect(await pushOne(api, url)).toMatchObject({ state: 'completed', result: null });
  });

  it('is cut when an answer never ends', async () => {
    const receiver = await startReceiver((response) => flood(response, '1'.repeat(50)));
    const { id, state } = await pushOne(api, receiver.url);
    expect([state, ...(await logOf(api, id))]).toEqual([
      'completed',
      expect.stringContaining('over the limit'),
    ]);
    await until(() => receiver.deliveries[0].closed);
  });
});

describe('a receiver that hangs', () => {
  it('holds up no other queue at its origin', async () => {
    const receiver = await startReceiver((response, { url }) => url === '/well' && response.end());
    await api.enqueueAll(await pushTo(api, receiver.url, { concurrency: 300 }), Array(301).fill({}));
    await receiver.nth(300);
    expect((await pushOne(api, `${receiver.url}/well`)).state).toBe('completed');
    expect(receiver.deliveries).toHaveLength(301);
  });
});
