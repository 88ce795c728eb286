import type { Route } from '../route.ts';
import { claimRoutes } from './claim.ts';
import { enqueueRoutes } from './enqueue.ts';
import { healthRoutes } from './health.ts';
import { jobRoutes } from './job.ts';
import { keyRoutes } from './keys.ts';
import { leaseRoutes } from './leases.ts';

/** Every operation of the API. */
export const ROUTES: readonly Route[] = [
  ...enqueueRoutes,
  ...jobRoutes,
  ...claimRoutes,
  ...leaseRoutes,
  ...keyRoutes,
  ...healthRoutes,
];
