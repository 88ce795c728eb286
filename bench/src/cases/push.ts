import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Lab } from '../harness/lab.ts';
import { type Service, startService } from '../harness/service.ts';
import { stock } from '../load/drain.ts';
import { Ledger, type Payload } from '../load/ledger.ts';
import { liveJobs } from '../peers/leasehold.ts';
import { byLimitedWorker, byPush, byWorker, type Consume, SLOTS } from '../push/consumers.ts';
import { median } from '../statistics.ts';
import { timed, until } from '../time.ts';
import { atLeast, type Case, ratio } from './case.ts';

const JOB_MS = 10;
/** The handlers set most of the pace of these runs, so they vary less and can be shorter. */
const SLOW_RUN_SECONDS = 2;
const PICK_UPS = 100;
const IDLE_MS = 8;

const lastCompletion = ({ sql }: Service): Promise<number> =>
  until('the last completion', async () => (await liveJobs(sql)) === 0, { everyMs: 2 });

/** Jobs a second, from when a consumer has its first job until the last completion is committed. */
async function backlogRate(lab: Lab, service: Service, name: string, consume: Consume, jobMs = 0) {
  let consumer: AsyncDisposable | undefined;
  async function prepare(jobs: number) {
    await consumer?.[Symbol.asyncDispose]();
    const ledger = await stock(service.api, name, jobs);
    await service.sql.rows('vacuum analyze');
    const gate = Promise.withResolvers<void>();
    let isOpen = false;
    let hasBegun = false;
    function handle(payload: Payload): Promise<void> | undefined {
      hasBegun = true;
      if (!isOpen) return gate.promise.then(() => handle(payload));
      ledger.see(payload);
      return jobMs ? sleep(jobMs) : undefined;
    }
    consumer = await consume(lab, service.api, name, handle);
    await until('the first job', async () => hasBegun, { everyMs: 2 });
    async function work(): Promise<void> {
      isOpen = true;
      gate.resolve();
      await until('the last job', async () => !ledger.wanted(), { everyMs: 5 });
      await lastCompletion(service);
      ledger.verify();
    }
    return { jobs, work };
  }
  try {
    return await lab.rate(name, prepare, jobMs ? lab.seconds(SLOW_RUN_SECONDS) : lab.runSeconds);
  } finally {
    await consumer?.[Symbol.asyncDispose]();
  }
}

/** The median of the milliseconds from the call to enqueue until an idle receiver has the job. */
async function pickUpMs(lab: Lab, { api }: Service, ledger: Ledger): Promise<number> {
  const times: number[] = [];
  while (times.length < lab.count(PICK_UPS)) {
    await sleep(IDLE_MS);
    const payload = ledger.next();
    const arrival = timed(() => ledger.allSeen());
    await api.enqueue('quick', { payload });
    times.push(1000 * (await arrival));
  }
  return median(times);
}

/** Alone, and then while another queue has a backlog and all its deliveries hang. */
async function pickUps(lab: Lab, service: Service): Promise<{ alone: number; beside: number }> {
  const { api } = service;
  const ledger = new Ledger();
  await using _quick = await byPush(lab, api, 'quick', (payload) => ledger.see(payload));
  const alone = await lab.measure('pick-up alone, ms', () => pickUpMs(lab, service, ledger));

  const stuck = await stock(api, 'hanging', 2 * SLOTS);
  const hang = Promise.withResolvers<void>();
  await using _hanging = await byPush(lab, api, 'hanging', (payload) => {
    stuck.see(payload);
    return hang.promise;
  });
  await until('the deliveries that hang', async () => stuck.seen === SLOTS);
  const beside = await lab.measure('pick-up beside a hanging receiver, ms', () =>
    pickUpMs(lab, service, ledger),
  );
  hang.resolve();
  await lastCompletion(service);
  for (const each of [ledger, stuck]) each.verify();
  return { alone, beside };
}

export const push: Case = {
  name: 'push',
  summary: 'a push queue, beside a worker with as many slots',
  minutes: 2,
  gigabytes: 2,
  async run(lab) {
    const settings = {
      LEASEHOLD_SECRET: randomBytes(32).toString('hex'),
      LEASEHOLD_PUSH_ALLOW: '127.0.0.0/8',
    };
    await using service = await startService(lab, undefined, { settings });
    const { pushed, worked, limited, slowPushed, slowWorked } = await lab.interleave({
      pushed: () => backlogRate(lab, service, 'push', byPush),
      worked: () => backlogRate(lab, service, 'worker', byWorker),
      limited: () => backlogRate(lab, service, 'limited-worker', byLimitedWorker),
      slowPushed: () => backlogRate(lab, service, `push-${JOB_MS}ms`, byPush, JOB_MS),
      slowWorked: () => backlogRate(lab, service, `worker-${JOB_MS}ms`, byWorker, JOB_MS),
    });
    const { pickUp } = await lab.interleave({ pickUp: () => pickUps(lab, service) });
    const [alone, beside] = [pickUp.map(({ alone }) => alone), pickUp.map(({ beside }) => beside)];
    const against = `push on ${SLOTS} slots, to the worker`;
    return {
      figures: [
        atLeast(0.5, ratio(`No-op jobs: ${against}`, pushed, worked)),
        ratio(`No-op jobs: ${against} in a queue of concurrency ${SLOTS}`, pushed, limited),
        atLeast(0.5, ratio(`Jobs of ${JOB_MS} ms: ${against}`, slowPushed, slowWorked)),
        ratio('Pick-up p50 beside a receiver that hangs, to alone', beside, alone, 'ms'),
      ],
    };
  },
};
