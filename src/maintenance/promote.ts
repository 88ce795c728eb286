import { sqlFunction } from '../db/functions/call.ts';
import type { Page, Work } from '../engine/sweeps/part.ts';
import { Sweep } from '../engine/sweeps/sweep.ts';
import type { TaskFactory } from './runner.ts';

const dueJobs = sqlFunction('due_jobs').as<Page>();
const promoteJobs = sqlFunction('promote_jobs', 'promote').as<number>();

/** Makes scheduled jobs ready when their time has come. */
export const promote: TaskFactory = ({ db, changes, log }) => {
  const work: Work = {
    name: 'promote',
    batch: 1000,
    find: (query) => dueJobs(db, query),
    async act(ids) {
      if ((await promoteJobs(db, { ids })) > 0) changes.announce();
      return { handled: ids.length };
    },
  };
  const sweep = new Sweep(work, log);
  return { name: work.name, everyMs: 250, run: () => sweep.pass() };
};
