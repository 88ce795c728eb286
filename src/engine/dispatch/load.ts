import type { Queryable } from '../../db/database.ts';
import { sqlFunction } from '../../db/functions/call.ts';
import type { LaneCache, Loaded } from './lane-cache.ts';

const loadLanes = sqlFunction('load_lanes').as<Loaded>();
const LANES_PER_STATEMENT = 10_000;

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
