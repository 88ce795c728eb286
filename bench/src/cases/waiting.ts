import { setTimeout as sleep } from 'node:timers/promises';
import { statementsDuring } from '../harness/observe.ts';
import { startService } from '../harness/service.ts';
import { residentMegabytes, startMeters } from '../harness/usage.ts';
import { Api } from '../load/api.ts';
import { until } from '../time.ts';
import { atMost, type Case } from './case.ts';

const QUEUE = 'idle';

async function waitingClaims(api: Api): Promise<number> {
  return Number(/^leasehold_waiting_claims (\d+)$/m.exec(await api.text('GET', '/metrics'))?.[1]);
}

/** The longest time from a lease's end until a waiting claim has the job, over leases that end at different moments. */
async function slowestRedelivery(api: Api): Promise<number> {
  const delays = Array.from({ length: 20 }, async (_, n) => {
    const queues = [`abandoned-${n}`];
    await api.enqueue(`abandoned-${n}`, {});
    const request = { queues, leaseSeconds: 1 + n / 20 };
    const { jobs } = await api.call<{ jobs: { leaseExpiresAt: string }[] }>('POST', '/v1/claim', request);
    if ((await api.claim({ queues, waitSeconds: 10 })).jobs.length === 0)
      throw new Error('A job was not reclaimed.');
    return Date.now() - Date.parse(jobs[0]?.leaseExpiresAt ?? '');
  });
  return Math.max(...(await Promise.all(delays)));
}

export const waiting: Case = {
  name: 'waiting',
  summary: 'memory and CPU with 5,000 waiting claims; redelivery after an expiry',
  minutes: 0.5,
  gigabytes: 1,
  async run(lab) {
    await using service = await startService(lab);
    const { api } = service;
    using workers = new Api(api.url, api.key);
    const count = lab.count(5000);
    let answered = 0;
    const noteAnswer = (): number => answered++;
    for (let sent = 1; sent <= count; sent++) {
      workers
        .claim({ queues: [QUEUE], waitSeconds: 55, workerId: `worker-${sent}` })
        .then(noteAnswer, noteAnswer);
      // In steps that fit the listening socket's backlog.
      if (sent % 250 && sent < count) continue;
      await until('the claims to wait', async () => (await waitingClaims(api)) === sent, { seconds: 20 });
    }

    await sleep(1000 * lab.seconds(6));
    const read = startMeters(lab.meters());
    await sleep(1000 * lab.seconds(12));
    const { elapsed = 0, service: busy = 0, database = 0 } = read();
    const resident = residentMegabytes(service.pid);
    if (answered > 0) throw new Error(`${answered} claims ended before there was a job.`);

    const statements = await statementsDuring(api, async () => {
      await api.enqueue(QUEUE, {});
      await until('a claim to get the job', async () => answered > 0, { seconds: 5 });
      await sleep(600);
    });
    const many = `${count.toLocaleString('en-US')} waiting claims`;
    const share = (seconds: number): number => (100 * seconds) / elapsed;
    return {
      figures: [
        atMost(300, { name: `Resident memory with ${many}`, value: resident, unit: 'MB' }),
        atMost(2, {
          name: `Share of a core with ${many}`,
          value: share(busy),
          unit: '%',
          detail: `PostgreSQL took ${share(database).toFixed(1)}%`,
        }),
        atMost(1, {
          name: 'Claims that one job wakes',
          value: answered,
          unit: '',
          detail: `claim statements run: ${statements.get('claim')?.calls ?? 0}`,
        }),
        atMost(1000, {
          name: "From a lease's end to the job's next delivery, slowest of 20",
          value: await slowestRedelivery(api),
          unit: 'ms',
        }),
      ],
    };
  },
};
