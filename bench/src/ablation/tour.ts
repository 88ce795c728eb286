// A few seconds of calls that between them use every feature that has an index.
import { type Api, type Claim, leaseOf, type NewJob } from '../load/api.ts';
import { drain, exchange, stock } from '../load/drain.ts';
import { tenants } from '../load/rates.ts';

const RATE = { jobs: 1_000_000, perSeconds: 1 };
const SETTINGS = {
  plain: {},
  limited: { concurrency: 1000, groupConcurrency: 10, rateLimit: RATE, groupRateLimit: RATE },
  ordered: { groupOrdered: true },
  costly: {},
  family: {},
  timed: {},
};

export class Tour {
  readonly api: Api;
  readonly queues: Record<keyof typeof SETTINGS, string>;
  #keys = 0;

  /** A tour that was cut short leaves jobs behind, so the next one takes queues with another `suffix`. */
  constructor(api: Api, suffix: number) {
    this.api = api;
    const names = Object.keys(SETTINGS).map((name) => [name, `${name}-${suffix}`]);
    this.queues = Object.fromEntries(names);
  }

  async prepare(): Promise<this> {
    for (const [name, settings] of Object.entries(SETTINGS)) {
      const retention = { completedSeconds: 1, failedSeconds: 5 };
      await this.api.configure(this.queues[name as keyof typeof SETTINGS], { ...settings, retention });
    }
    return this;
  }

  async features(): Promise<void> {
    await this.#limits();
    await this.#costs();
    await this.#family();
    await this.#schedule();
    await this.#lists();
  }

  async #limits(): Promise<void> {
    const { limited, ordered } = this.queues;
    await this.api.call('PATCH', `/v1/queues/${limited}/group?name=tenant-0`, {
      weight: 2 + (this.#keys % 2),
    });
    const keyed = (n: number): NewJob => ({ ...tenants(20)(n), idempotencyKey: `key-${this.#keys++}` });
    for (const queue of [limited, ordered]) {
      await drain(this.api, queue, await stock(this.api, queue, 100, keyed), { workers: 1, batch: 20 });
    }
  }

  async #workOff(queue: string, claim: Partial<Claim> = {}): Promise<void> {
    const jobs = await exchange(this.api, { queues: [queue], maxJobs: 100, ...claim });
    if (jobs.length > 0)
      await exchange(this.api, { queues: [queue], maxJobs: 0, complete: jobs.map(leaseOf) });
  }

  async #costs(): Promise<void> {
    const queue = this.queues.costly;
    await this.api.enqueueMany([8, 1, 1].map((cost) => ({ queue, cost })));
    await this.#workOff(queue, { capacity: 10, inUse: 5, workerId: 'small' });
    await this.#workOff(queue, { claimId: `claim-${this.#keys++}`, workerId: 'large' });
  }

  async #family(): Promise<void> {
    const queue = this.queues.family;
    const parent = await this.api.enqueue(queue, {});
    const act = async (action: string, body: object): Promise<void> => {
      const [job] = await exchange(this.api, { queues: [queue], waitSeconds: 5 });
      await this.api.call('POST', `/v1/jobs/${job?.id}/${action}`, { leaseToken: job?.leaseToken, ...body });
    };
    const reaches = (): Promise<unknown> => this.api.call('GET', `/v1/jobs/${parent.id}?waitSeconds=5`);
    await act('complete', { children: [{ ref: 'first' }, { dependsOnRefs: ['first'] }] });
    await act('complete', {});
    await act('fail', { error: { message: 'On purpose' }, retryable: false });
    await reaches();
    await this.api.call('POST', `/v1/jobs/${parent.id}/retry`);
    await act('complete', {});
    await reaches();
    await this.api.call('GET', `/v1/jobs?parentId=${parent.id}`);
  }

  async #schedule(): Promise<void> {
    const queue = this.queues.timed;
    await this.api.call('PUT', `/v1/schedules/${queue}`, { everySeconds: 3600, job: { queue } });
    await this.api.call('POST', `/v1/schedules/${queue}/run`);
    await this.#workOff(queue);
  }

  async #lists(): Promise<void> {
    const lists = ['state=failed', 'state=waiting', 'state=running', 'state=completed'];
    for (const filter of lists) await this.api.text('GET', `/v1/jobs?queue=kept&${filter}`);
    for (const path of ['queues/kept', 'queues/kept/errors', 'queues/kept/groups', 'workers']) {
      await this.api.text('GET', `/v1/${path}`);
    }
  }
}
