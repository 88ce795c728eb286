import { randomUUID } from 'node:crypto';
import type { Queryable } from '../database.ts';
import type { Notifications } from '../notifications.ts';
import { Announcer } from './announcer.ts';
import { CHANNEL, Listener, type ListenerOptions } from './listener.ts';

/** A transaction of its own: NOTIFY holds a lock on the whole cluster until its commit. */
const NOTIFY = { label: 'notify', text: `select pg_notify('${CHANNEL}', $1)` };
const PROBE = 'probe';

export function postgresNotifications(
  db: Queryable,
  options: Pick<ListenerOptions, 'url' | 'dedicated' | 'timeoutSeconds' | 'log'>,
): Notifications {
  const self = randomUUID();
  const subscribers: (() => void)[] = [];
  const wake = (): void => {
    for (const subscriber of subscribers) subscriber();
  };
  const announcer = new Announcer(() => db.query(NOTIFY, [self]));
  const listener = new Listener({
    ...options,
    probe: () => db.query(NOTIFY, [PROBE]),
    onListening: wake,
    onNotification(sender) {
      if (sender !== self && sender !== PROBE) wake();
    },
  });

  return {
    get listening() {
      return listener.listening;
    },
    announce: () => announcer.announce(),
    subscribe: (subscriber) => void subscribers.push(subscriber),
    async close() {
      await Promise.all([announcer.settled(), listener.close()]);
    },
  };
}
