import type { Route } from '../route.ts';
import { audited, auditRoutes } from './audit.ts';
import { bulkActionRoutes } from './bulk-actions.ts';
import { claimRoutes } from './claim.ts';
import { enqueueRoutes } from './enqueue.ts';
import { erasureRoutes } from './erasure.ts';
import { failureRoutes } from './failures.ts';
import { followingRoutes } from './following.ts';
import { groupRoutes } from './groups.ts';
import { healthRoutes } from './health.ts';
import { jobRoutes } from './job.ts';
import { jobListRoutes } from './job-list.ts';
import { keyRoutes } from './keys.ts';
import { leaseRoutes } from './leases.ts';
import { limitRoutes } from './limits.ts';
import { monitoringRoutes } from './monitoring.ts';
import { pushRoutes } from './push.ts';
import { queueRoutes } from './queues.ts';
import { scheduleRoutes } from './schedules.ts';
import { stepRoutes } from './steps.ts';

/** Every operation of the API. */
export const ROUTES: readonly Route[] = [
  ...enqueueRoutes,
  ...jobListRoutes,
  ...jobRoutes,
  ...followingRoutes,
  ...erasureRoutes,
  ...claimRoutes,
  ...leaseRoutes,
  ...stepRoutes,
  ...queueRoutes,
  ...pushRoutes,
  ...failureRoutes,
  ...bulkActionRoutes,
  ...groupRoutes,
  ...limitRoutes,
  ...scheduleRoutes,
  ...keyRoutes,
  ...auditRoutes,
  ...monitoringRoutes,
  ...healthRoutes,
].map(audited);
