import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { Shares } from '../../src/db/shares.ts';

const UNRESERVED = ['heavy', 'very heavy', 'heavy leases', 'contended', 'other', 'enqueues', 'claims'];

/** Statements that hold their connections until they are ended. */
function poolOf(size, waitMs = undefined) {
  const shares = new Shares(size, waitMs);
  const running = [];
  const send = (purpose, key) =>
    shares.use(
      { purpose, owner: [key] },
      'test',
      () => new Promise((end) => running.push({ purpose, key, end })),
    );
  async function flood(purposes, keys = ['a', 'b', 'c', 'd']) {
    for (const purpose of purposes)
      for (const key of keys) for (let n = 0; n < size; n++) void send(purpose, key);
    await nextTurn();
  }
  async function endOldest() {
    running.shift().end();
    await nextTurn();
  }
  const held = (purpose) => running.filter((statement) => statement.purpose === purpose).length;
  return { shares, running, send, flood, endOldest, held };
}

test.each([3, 4, 10, 25])(
  'a pool of %i always has a connection for lease calls, and for maintenance',
  async (size) => {
    for (const purposes of [
      ['leases', 'maintenance'],
      ['maintenance', 'leases'],
    ]) {
      const { flood, held, running } = poolOf(size);
      await flood([...UNRESERVED, ...purposes]);
      expect(Math.min(held('leases'), held('maintenance'))).toBeGreaterThan(0);
      expect(running).toHaveLength(size);
    }
  },
);

test('slow statements leave connections for claims and enqueues, and heavy ones for reads', async () => {
  const { flood, held } = poolOf(10);
  await flood(UNRESERVED);
  expect(held('other')).toBeGreaterThan(0);
  expect(held('enqueues')).toBeGreaterThan(0);
});

test.each(['heavy', 'contended', 'other'])(
  "one key's %s statements leave a connection for another key's",
  async (purpose) => {
    const { flood, running } = poolOf(10);
    await flood([purpose], ['greedy', 'modest']);
    expect(running.at(-1).key).toBe('modest');
  },
);

test('with one connection, purposes and keys take turns', async () => {
  const { flood, send, endOldest, running } = poolOf(1);
  for (let n = 0; n < 5; n++) await flood(['other'], ['greedy']);
  void send('other', 'modest');
  void send('leases', 'worker');
  const served = [];
  for (let turn = 0; turn < 3; turn++) {
    await endOldest();
    served.push(running[0].key);
  }
  expect(served.sort()).toEqual(['greedy', 'modest', 'worker']);
});

test('a statement that waits too long is refused, and takes no turn later', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const { shares, send, endOldest, running } = poolOf(1, 5000);
  void send('other', 'a');
  const late = send('other', 'b').catch((error) => error);
  vi.advanceTimersByTime(5000);
  vi.useRealTimers();
  expect(await late).toMatchObject({ unavailable: true });
  await endOldest();
  expect([running, shares.waiting]).toEqual([[], 0]);
});
