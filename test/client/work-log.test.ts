import { PassThrough, Writable } from 'node:stream';
import { expect, test } from 'vitest';
import { Log } from '../../src/cli/work/log.ts';
import { startStack, until } from '../support/index.ts';
import { describeLinux, startScriptWorker, statusOf } from './work-scene.ts';

const stack = await startStack({ steered: true });
const { api } = stack;
const MIB = 1024 * 1024;

async function completed(id) {
  await until(async () => (await api.job(id)).state === 'completed');
}

describeLinux('a log', () => {
  test('whose reader stalls costs lines, but neither memory nor jobs nor the exit', async () => {
    const worker = startScriptWorker(stack);
    const peakMib = () => statusOf(worker.child.pid, 'VmHWM') / 1024;
    await completed(await worker.enqueue('true'));
    const before = peakMib();

    worker.child.stderr.pause();
    await completed(await worker.enqueue('head -c 400M /dev/zero >&2; head -c 400M /dev/zero'));
    expect(peakMib() - before).toBeLessThan(200);
    worker.child.stderr.resume();
    await worker.logs(/\nleasehold: \d+ bytes of this log were dropped/);

    worker.child.stderr.pause();
    await completed(await worker.enqueue('head -c 900K /dev/zero >&2'));
    worker.child.kill('SIGTERM');
    await until(() => worker.child.exitCode !== null);
    expect(worker.child.exitCode).toBe(0);
  });

  test('whose reader has gone costs no job, and failures keep their last words', async () => {
    const worker = startScriptWorker(stack);
    worker.child.stderr.destroy();
    const failing = await worker.enqueue(
      'head -c 20M /dev/zero | tr "\\0" x >&2; echo " the end" >&2; exit 1',
    );
    await completed(await worker.enqueue('echo more >&2'));
    await until(async () => (await api.job(failing)).errors[0].message.endsWith('x the end'));
  });
});

test('a reader that is only slow holds the command back, and misses nothing', async () => {
  let read = 0;
  const log = new Log(
    new Writable({
      write(chunk, _, done) {
        read += chunk.length;
        setImmediate(done);
      },
    }),
  );
  const source = new PassThrough();
  source.on('data', (chunk) => log.relay(chunk, source));
  for (let count = 0; count < 40; count++) source.write(Buffer.alloc(MIB));
  await until(() => read === 40 * MIB);
});

test('tiny writes to a stalled reader count for the memory that they take', () => {
  const stalled = new Writable({ write() {} });
  const log = new Log(stalled);
  for (let count = 0; count < 200_000; count++) log.relay(Buffer.from('.'));
  expect(stalled.writableLength).toBeLessThan(50_000);
});

test("the worker's own lines hold no control characters", () => {
  const stream = new PassThrough();
  new Log(stream).line('one\ntwo\x1b[2J');
  expect(String(stream.read())).toBe('leasehold: one\\x0atwo\\x1b[2J\n');
});
