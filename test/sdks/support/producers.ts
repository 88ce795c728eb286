import { spawnLeasehold } from '../../support/index.ts';
import { PRODUCERS } from './languages.ts';

export const ALL_PRODUCERS = Object.keys(PRODUCERS);

/** What every producer program enqueues for the order `invoice`, as any of them may write it. */
export const INVOICE = {
  id: '0b9c6f0e-7d1a-4c55-9b1e-3f2a8d4e6c70',
  at: '2031-03-04T05:06:07.089Z',
  amount: '19.90',
  lines: [
    { sku: 'a', count: 2 },
    { sku: 'ü', count: 3 },
  ],
};

/** Gives a producer program one order, and resolves with its answer. */
export async function order(kind, what, env = {}) {
  const { child, exited } = spawnLeasehold([], { command: PRODUCERS[kind], env });
  child.stdin.end(JSON.stringify(what));
  const { code, stdout, stderr } = await exited;
  if (code !== 0) throw new Error(`The ${kind} producer ended with ${code}:\n${stderr}`);
  return JSON.parse(stdout.trim().split('\n').at(-1));
}
