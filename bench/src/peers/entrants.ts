import type { Options } from '../harness/lab.ts';
import type { Entrant } from './seat.ts';

const LEASEHOLD: Entrant = {
  name: 'Leasehold',
  module: 'leasehold',
  server: 'leasehold',
  fetchesAhead: true,
};

const fromPython = (style: string): Entrant => ({
  name: `Leasehold from Python with ${style}`,
  language: 'python',
  module: `leasehold-${style}`,
  server: 'leasehold',
});

const celery = (pool: string): Entrant => ({
  name: `Celery with ${pool}`,
  language: 'python',
  module: `celery-${pool}`,
  server: 'redis',
});

export const ENTRANTS = {
  leasehold: LEASEHOLD,
  'pg-boss': { name: 'pg-boss', module: 'pg-boss' },
  graphile: { name: 'graphile-worker', module: 'graphile-worker', fetchesAhead: true },
  river: { name: 'River', language: 'go', module: 'river' },
  'bullmq-redis': { name: 'BullMQ on Redis', module: 'bullmq', server: 'redis' },
  'bullmq-postgres': { name: 'BullMQ on PostgreSQL', module: 'bullmq' },
  raw: { name: 'Leasehold, raw client', module: 'raw-client', server: 'leasehold' },
  go: { name: 'Leasehold from Go', language: 'go', module: 'leasehold', server: 'leasehold' },
  'python-threads': fromPython('threads'),
  'python-asyncio': fromPython('asyncio'),
  'python-untyped': { ...fromPython('untyped'), name: 'Leasehold from Python without tasks' },
  'celery-prefork': celery('prefork'),
  'celery-threads': celery('threads'),
  'celery-gevent': celery('gevent'),
  steps: { name: 'Leasehold', module: 'leasehold-steps', server: 'leasehold' },
  dbos: { name: 'DBOS', module: 'dbos' },
  'dbos-direct': { name: 'DBOS without its queue', module: 'dbos-direct' },
  absurd: { name: 'Absurd', module: 'absurd' },
} satisfies Record<string, Entrant>;

export type EntrantId = keyof typeof ENTRANTS;

/** By id. Those in one list share their turns, as an earlier commit does with today's build. */
export function chooseEntrants(ids: EntrantId[], { contenders, against }: Options): [string, Entrant][][] {
  return ids
    .filter((id) => contenders?.includes(id) ?? true)
    .map((id) => {
      if (id !== 'leasehold' || !against) return [[id, ENTRANTS[id]]];
      const earlier = { ...LEASEHOLD, name: `Leasehold at ${against.commit}`, dist: against.dist };
      return [
        [id, LEASEHOLD],
        ['earlier', earlier],
      ];
    });
}
