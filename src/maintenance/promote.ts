import { Sweep } from './sweep.ts';
import type { TaskFactory } from './task.ts';

const PROMOTE = { label: 'promote', text: 'select * from leasehold.promote_jobs($1, $2)' };
const BATCH = 1000;

export const promote: TaskFactory = ({ db, changes }) => {
  const sweep = new Sweep();

  async function scan(from: string): Promise<{ upto: string; more: boolean }> {
    const [row] = await db.query<{ upto: string; jobs: number }>(PROMOTE, [from, BATCH]);
    if (row?.jobs) changes.announce();
    return { upto: row?.upto ?? from, more: row?.jobs === BATCH };
  }

  return { name: 'promote', everyMs: 250, run: () => sweep.pass(scan) };
};
