import { ablation } from './ablation.ts';
import { backlog } from './backlog.ts';
import type { Case } from './case.ts';
import { collection } from './collection.ts';
import { dashboard } from './dashboard.ts';
import { distant } from './distant.ts';
import { groups } from './groups.ts';
import { history } from './history.ts';
import { isolation } from './isolation.ts';
import { longJobs } from './long-jobs.ts';
import { peers } from './peers.ts';
import { push } from './push.ts';
import { sdks } from './sdks.ts';
import { separate } from './separate.ts';
import { sizing } from './sizing.ts';
import { snapshot } from './snapshot.ts';
import { soak } from './soak.ts';
import { sqs } from './sqs.ts';
import { steps } from './steps.ts';
import { streams } from './streams.ts';
import { waiting } from './waiting.ts';
import { worker } from './worker.ts';
import { workflows } from './workflows.ts';

/** The cases that set Leasehold beside other queues. The manual has their tables. */
export const CONTESTS: Case[] = [peers, distant, separate, sdks, steps];

/** `history` comes first: it opens with minutes of filling, during which the machine need not be quiet yet. */
export const CASES: Case[] = [
  history,
  dashboard,
  ...CONTESTS,
  backlog,
  snapshot,
  collection,
  waiting,
  streams,
  groups,
  workflows,
  longJobs,
  isolation,
  worker,
  sqs,
  push,
  sizing,
  ablation,
  soak,
];
