import { pino } from 'pino';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { openNotifications } from '../../src/db/open.ts';
import { Announcer } from '../../src/db/postgres/announcer.ts';
import { cleanUp, createDatabase, describePostgres, startProxy, until } from '../support/index.ts';

describe('announcements', () => {
  afterEach(() => vi.useRealTimers());

  test('go at once while they are few', async () => {
    vi.useFakeTimers();
    const send = vi.fn(async () => {});
    const announcer = new Announcer(send);
    for (let count = 1; count <= 5; count++) {
      announcer.announce();
      expect(send).toHaveBeenCalledTimes(count);
      await announcer.settled();
    }
  });

  test('are folded together in a flood, and the last is never dropped', async () => {
    vi.useFakeTimers();
    let writes = 0;
    const sentAfter = [];
    const announcer = new Announcer(async () => {
      sentAfter.push(writes);
      throw new Error('Not even a failure stops it');
    });
    while (writes < 1000) {
      await vi.advanceTimersByTimeAsync(1);
      writes++;
      announcer.announce();
    }
    await vi.runAllTimersAsync();
    expect(sentAfter.length).toBeLessThan(60);
    expect(sentAfter.at(-1)).toBe(1000);
  });
});

describePostgres('notifications', async () => {
  const { db, url } = await createDatabase({ empty: true });

  async function join(listenUrl = url, databaseTimeoutSeconds = 30) {
    const seen = { wakes: 0, logs: [] };
    const log = pino({}, { write: (line) => seen.logs.push(JSON.parse(line).msg) });
    const notifications = openNotifications(db, { databaseUrl: url, listenUrl, databaseTimeoutSeconds }, log);
    cleanUp(() => notifications.close());
    notifications.subscribe(() => seen.wakes++);
    await until(() => notifications.listening);
    seen.wakes = 0;
    return { notifications, seen };
  }

  test('wake the other instances, and not the sender', async () => {
    const [first, second] = [await join(), await join()];
    first.notifications.announce();
    await until(() => second.seen.wakes === 1);
    // They arrive in order, so by the time of this one the first has heard its own.
    second.notifications.announce();
    await until(() => first.seen.wakes > 0);
    expect([first.seen.wakes, second.seen.wakes]).toEqual([1, 1]);
  });

  test.each([
    ['cut', 'cut'],
    ['silent', 'halfOpen'],
  ])('a %s listener reconnects, and wakes for what it may have missed', async (_, fault) => {
    const proxy = await startProxy(url);
    const [sender, listener] = [await join(), await join(proxy.url, 1)];
    proxy[fault]();
    await until(() => listener.seen.wakes === 1);
    expect(listener.seen.logs).toEqual([
      expect.stringContaining('fall back to polling'),
      expect.stringContaining('work again'),
    ]);
    sender.notifications.announce();
    await until(() => listener.seen.wakes === 2);
  });
});
