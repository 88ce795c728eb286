import type { Queryable } from '../../db/database.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import { Coalescer } from '../coalescer.ts';
import type { LaneCache, Loaded } from './lane-cache.ts';

const loadLanes = sqlFunction('load_lanes').as<Loaded>();
const LANES_PER_STATEMENT = 10_000;
const QUEUES_PER_STATEMENT = 500;

/**
 * Reads what these caches lack, in one statement. Those that it has no room for stay stale. The news must have
 * been read at least once before.
 */
export async function load(db: Queryable, caches: readonly LaneCache[]): Promise<void> {
  const needs = caches.map((cache) => cache.beginLoad());
  const started = performance.now();
  const rows = await loadLanes(db, { needs: JSON.stringify(needs), limit: LANES_PER_STATEMENT });
  const probes = rows.reduce((sum, row) => sum + row.lanes.length + 1, 0);
  const msPerProbe = (performance.now() - started) / probes;
  for (const [index, row] of rows.entries()) caches[index]?.endLoad(row, msPerProbe * (row.lanes.length + 1));
}

export type SharedLoad = (cache: LaneCache) => Promise<void>;

/** The same for one cache, in a statement that it shares with the others that are asked for meanwhile. */
export function createSharedLoad(db: Queryable): SharedLoad {
  const loads = new Coalescer<LaneCache, void>(
    (caches) => load(db, caches).then(() => []),
    QUEUES_PER_STATEMENT,
  );
  return (cache) => loads.submit(cache, 1);
}
