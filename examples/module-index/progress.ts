import { MIB } from './catalog.ts';
import type { Run } from './reprocess.ts';

export interface Stretch {
  mib: number;
  seconds: number;
}

/** Cuts a run into stretches of equally many jobs. Progress is even when they weigh and last about the same. */
export function stretches({ done }: Run, count: number): Stretch[] {
  const edge = (index: number): number => Math.round((index * done.length) / count);
  return Array.from({ length: count }, (_, index) => ({
    mib: Math.round(done.slice(edge(index), edge(index + 1)).reduce((sum, { kib }) => sum + kib, 0) / MIB),
    seconds: (done[edge(index + 1) - 1]?.at ?? 0) - (done[edge(index) - 1]?.at ?? 0),
  }));
}
