import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { stop } from '../support/service.ts';
import type { Range } from './store.ts';

export interface CrewSettings {
  queue: string;
  folder: string;
  msPerThousandRows: number;
}

export interface Step extends Range {
  kind: 'started' | 'folded';
  id: string;
  attempt: number;
}

/** Worker processes. Each waits at every step until `onStep` has resolved. */
export class Crew {
  onStep: (step: Step, worker: ChildProcess) => Promise<void> = async () => {};
  readonly #url: string;
  readonly #settings: CrewSettings;
  readonly #workers: ChildProcess[] = [];

  constructor(url: string, settings: CrewSettings) {
    this.#url = url;
    this.#settings = settings;
  }

  async hire(): Promise<void> {
    const worker = fork(new URL('worker.ts', import.meta.url), [JSON.stringify(this.#settings)], {
      execArgv: ['--import', 'tsx'],
      env: { ...process.env, LEASEHOLD_URL: this.#url },
    });
    this.#workers.push(worker);
    worker.on('message', async (message: Step | 'ready') => {
      if (message === 'ready') return;
      await this.onStep(message, worker);
      if (!worker.killed) worker.send('go on');
    });
    const [first] = await Promise.race([once(worker, 'message'), once(worker, 'exit')]);
    if (first !== 'ready') throw new Error('A worker did not start');
  }

  async dismiss(): Promise<void> {
    await Promise.all(this.#workers.map(stop));
  }
}
