import type { Options } from '../harness/lab.ts';
import type { Entrant } from './turn.ts';

const LEASEHOLD: Entrant = {
  name: 'Leasehold',
  module: 'leasehold',
  server: 'leasehold',
  fetchesAhead: true,
};

export const ENTRANTS = {
  leasehold: LEASEHOLD,
  'pg-boss': { name: 'pg-boss', module: 'pg-boss' },
  graphile: { name: 'graphile-worker', module: 'graphile-worker', fetchesAhead: true },
  river: { name: 'River', module: 'river' },
  'bullmq-redis': { name: 'BullMQ on Redis', module: 'bullmq', server: 'redis' },
  'bullmq-postgres': { name: 'BullMQ on PostgreSQL', module: 'bullmq' },
  raw: { name: 'Leasehold, raw client', module: 'raw-client', server: 'leasehold' },
} satisfies Record<string, Entrant>;

export type EntrantId = keyof typeof ENTRANTS;

/** An earlier commit stands next to today's build, so that each goes first in every other round. */
export function chooseEntrants(ids: EntrantId[], { contenders, against }: Options): Map<string, Entrant> {
  const chosen = new Map<string, Entrant>();
  for (const id of ids.filter((id) => contenders?.includes(id) ?? true)) {
    chosen.set(id, ENTRANTS[id]);
    if (id === 'leasehold' && against)
      chosen.set('earlier', { ...LEASEHOLD, name: `Leasehold at ${against.commit}`, dist: against.dist });
  }
  return chosen;
}
