import { once } from 'node:events';
import { join } from 'node:path';
import { startChild } from '../harness/children.ts';
import type { Lab } from '../harness/lab.ts';
import type { Api } from '../load/api.ts';

/** Where its rounds of enqueue, claim and complete go. */
export const BYSTANDERS_QUEUE = 'bystander';

export interface Assignment {
  dist: string;
  url: string;
  key: string;
  databaseUrl: string;
}

/** Something that was due `at` a time, and happened `ms` later. */
export interface Wait {
  at: number;
  ms: number;
  /** It had still not happened when the bystander left, so `ms` is too low. */
  unfinished?: boolean;
}

export interface Diary {
  rounds: Wait[];
  /** How late the bystander itself began each round. */
  starts: Wait[];
  /** Commits made straight on the database, which show what the machine adds to every write. */
  bareCommits: Wait[];
  reclaims: Wait[];
  dueJobs: Wait[];
  dependants: Wait[];
  /** Every 503, whether or not a repeat got through, and every call that failed in another way. */
  faults: { at: number; what: string }[];
}

export interface Bystander extends Disposable {
  /** Starts nothing more, and waits a while for what is under way. */
  leave(): Promise<Diary>;
}

/** A well-behaved user of the service, with a key and a process of its own. Resolves when it is at work. */
export async function startBystander(lab: Lab, api: Api, databaseUrl: string): Promise<Bystander> {
  const key = await api.createKey('bystander', ['produce', 'work']);
  const assignment: Assignment = { dist: lab.options.dist, url: api.url, key, databaseUrl };
  const args = [join(import.meta.dirname, 'bystander-process.ts'), JSON.stringify(assignment)];
  const child = startChild(process.execPath, args, { stdio: ['ignore', 'inherit', 'inherit', 'ipc'] });
  const closed = once(child, 'close');

  async function nextMessage<Message>(): Promise<Message> {
    const ended = closed.then(([code, signal]) => {
      throw new Error(`The bystander ended with ${signal ?? `exit code ${code}`}.`);
    });
    return (await Promise.race([once(child, 'message'), ended]))[0];
  }

  await nextMessage();
  return {
    leave() {
      if (child.connected) child.send('leave');
      return nextMessage<Diary>();
    },
    [Symbol.dispose]: () => void child.kill(),
  };
}
