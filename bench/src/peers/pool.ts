import pg from 'pg';

/**
 * For a library that would open a pool for each worker. This one outlives the warm-up's worker, so that the timed
 * run finds its connections open and its statements planned, as it does with Leasehold's service.
 */
export function lastingPool(config: pg.PoolConfig): pg.Pool {
  const pool = new pg.Pool({ ...config, idleTimeoutMillis: 0 });
  // graphile-worker wants both handlers. A query that fails still rejects.
  pool.on('error', console.error);
  pool.on('connect', (client) => client.on('error', console.error));
  return pool;
}
