import { findPostgres, startCluster } from '../support/cluster.ts';
import { cleanUp, describeIf, onPostgres, startInstance } from '../support/index.ts';

export const describeClusters = describeIf(onPostgres && findPostgres(), "PostgreSQL's server programs");

export async function ownCluster(options = {}) {
  const cluster = await startCluster(options);
  cleanUp(cluster.remove);
  return cluster;
}

/** An instance on a database that the test looks after itself. */
export function instanceOn(serviceUrl, settings = {}) {
  return startInstance({ serviceUrl, services: new Set() }, settings);
}
