import type { DeletedQueue } from '../../client/index.ts';
import { type Context, confirm } from './action.ts';
import { Failure } from './failure.ts';
import { counted, tally } from './terminal/words.ts';

export async function deleteQueue(
  context: Context<{ force?: boolean; yes?: boolean }>,
  name: string,
): Promise<void> {
  const { counts } = await context.client.queues.get(name);
  await confirm(context, `Delete the queue ${name} and its jobs (${tally(counts) || 'none'})?`);
  const deleted = await deleteWhole(context, name, context.flags.force);
  context.terminal.result(deleted, `Deleted ${name} and ${counted(deleted.deletedJobs, 'job')}.`);
}

/** One call deletes only so much, so it is repeated for as long as it gains. */
export async function deleteWhole(
  { client, terminal }: Context<unknown>,
  name: string,
  force?: boolean,
): Promise<DeletedQueue> {
  let deletedJobs = 0;
  for (;;) {
    const step = await client.queues.delete(name, { force });
    deletedJobs += step.deletedJobs;
    if (step.remainingJobs === 0) return { ...step, deletedJobs };
    const deleted = counted(deletedJobs, 'job');
    if (step.deletedJobs === 0) {
      const kept = counted(step.remainingJobs, 'job');
      throw new Failure(
        `Deleted ${deleted} of ${name}. Left: ${kept}, still running or needed by other queues.`,
      );
    }
    terminal.progress(`${deleted} deleted`, deletedJobs / (deletedJobs + step.remainingJobs));
  }
}
