import { ablation } from './ablation.ts';
import { backlog } from './backlog.ts';
import type { Case } from './case.ts';
import { collection } from './collection.ts';
import { groups } from './groups.ts';
import { history } from './history.ts';
import { peers } from './peers.ts';
import { snapshot } from './snapshot.ts';
import { soak } from './soak.ts';
import { waiting } from './waiting.ts';
import { worker } from './worker.ts';
import { workflows } from './workflows.ts';

export const CASES: Case[] = [
  peers,
  history,
  backlog,
  snapshot,
  collection,
  waiting,
  groups,
  workflows,
  worker,
  ablation,
  soak,
];
