import type { Route } from '../route.ts';
import { enqueueRoutes } from './enqueue.ts';

/** Every operation of the API. */
export const ROUTES: readonly Route[] = [
  ...enqueueRoutes,
];
