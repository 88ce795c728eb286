import { Sweep } from './sweep.ts';
import type { TaskFactory } from './task.ts';

const TRIM = { label: 'trim_starts', text: 'select * from leasehold.trim_starts($1, 5000)' };

export const trimStarts: TaskFactory = ({ db }) => {
  const sweep = new Sweep();
  const scan = async (from: string) =>
    (await db.query<{ upto: string; more: boolean }>(TRIM, [from]))[0] ?? { upto: from, more: false };
  return { name: 'trim starts', everyMs: 5000, run: () => sweep.pass(scan) };
};
