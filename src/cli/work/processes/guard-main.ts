// The guard's own program. Its input ends when the worker does, however that happens.
import { createInterface } from 'node:readline';
import { Family, type Origin } from './family.ts';
import type { Notice } from './guard.ts';
import { STOP_SIGNALS } from './signals.ts';

// A supervisor sends these to every process, and the worker may yet be killed while it stops.
for (const name of STOP_SIGNALS) process.on(name, () => {});

const running = new Map<number, Origin>();
for await (const line of createInterface({ input: process.stdin })) {
  const notice: Notice = JSON.parse(line);
  if ('started' in notice) running.set(notice.started.pid, notice.started);
  else running.delete(notice.ended);
}
// Nothing renews their leases now, so they get no time to clean up.
await Promise.all([...running.values()].map((origin) => new Family(origin).end(0)));
