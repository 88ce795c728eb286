import { setTimeout as sleep } from 'node:timers/promises';
import { blockGroups, fillLive } from '../fill/jobs.ts';
import type { Lab } from '../harness/lab.ts';
import { type Service, startService } from '../harness/service.ts';
import { cpuSeconds, residentMegabytes, startMeters } from '../harness/usage.ts';
import { Api, leaseOf } from '../load/api.ts';
import { exchange } from '../load/drain.ts';
import { countsOf, drainRate, tenants, warmUp } from '../load/rates.ts';
import { median } from '../statistics.ts';
import { timed, until } from '../time.ts';
import { atLeast, atMost, type Case, type Figure, overRounds, ratio } from './case.ts';

const GIVE_UP_AFTER = 100;
/** Of a core. An idle service and its database take about 0.03, and loading lanes keeps one of them busy. */
const QUIET_SHARE = 0.1;

async function workOne(api: Api, queue: string): Promise<string | null> {
  const jobs = await exchange(api, { queues: [queue] });
  if (!jobs[0]) throw new Error(`A claim on ${queue} came back empty.`);
  await exchange(api, { queues: [queue], maxJobs: 0, complete: jobs.map(leaseOf) });
  return jobs[0].group;
}

/** The most jobs of the backlog that go ahead of a newcomer. Several are tried, since turns go by a name's hash. */
async function newcomersWait(api: Api, queue: string): Promise<number> {
  await api.call('POST', `/v1/queues/${queue}/group/reset?name=group-0`);
  let most = 0;
  for (let newcomer = 0; newcomer < 10; newcomer++) {
    await workOne(api, queue);
    const group = `newcomer-${newcomer}`;
    await api.enqueue(queue, { group });
    let ahead = 0;
    while (ahead < GIVE_UP_AFTER && (await workOne(api, queue)) !== group) ahead++;
    most = Math.max(most, ahead);
  }
  return most;
}

async function throughput(lab: Lab): Promise<Figure[]> {
  const deep = { queue: 'beside-one', count: lab.count(1_000_000), groups: 1 };
  const wide = { queue: 'beside-many', count: lab.count(49_000), groups: lab.count(49_000) };
  await using service = await startService(lab, async (sql) => {
    for (const fill of [deep, wide]) {
      await fillLive(sql, fill);
      await blockGroups(sql, fill);
    }
  });
  for (const queue of ['grouped', deep.queue, wide.queue])
    await service.api.configure(queue, { groupConcurrency: 2 });
  await warmUp(lab, service);

  const groups = lab.count(10_000);
  const inGroups = (queue: string) => (): Promise<number> =>
    drainRate(lab, queue, service, queue, tenants(groups));
  const rates = await lab.interleave({
    plain: () => drainRate(lab, 'plain', service, 'plain'),
    grouped: inGroups('grouped'),
    deep: inGroups(deep.queue),
    wide: inGroups(wide.queue),
  });
  for (const { queue, count } of [deep, wide]) {
    if ((await countsOf(service.api, queue)).ready !== count)
      throw new Error(`Blocked jobs ran in ${queue}.`);
  }

  const [many, million, blocked] = [groups, deep.count, wide.groups].map((n) => n.toLocaleString('en-US'));
  const ahead = await newcomersWait(service.api, deep.queue);
  return [
    atLeast(
      0.6,
      ratio(`Drain of ${many} groups with groupConcurrency, to plain`, rates.grouped, rates.plain),
    ),
    atLeast(0.8, ratio(`That drain beside a blocked group of ${million} jobs`, rates.deep, rates.grouped)),
    atLeast(0.8, ratio(`That drain beside ${blocked} blocked groups`, rates.wide, rates.grouped)),
    atMost(1, {
      name: `Jobs from a backlog of ${million} ahead of a new group's first`,
      value: ahead,
      unit: '',
    }),
  ];
}

/** Resolves with the moment at which an instance and its database fell quiet. */
function settled(lab: Lab, pid: number): Promise<number> {
  return until('the service to fall quiet', async () => {
    const read = startMeters({ ...lab.meters(), service: () => cpuSeconds(pid) });
    await sleep(1000 * lab.seconds(2));
    const { elapsed = 0, service = 0, database = 0 } = read();
    return service + database < QUIET_SHARE * elapsed;
  });
}

/** Starts a new instance and works one job. It may go on loading lanes after that, so its memory is read later. */
async function coldStart(lab: Lab, service: Service) {
  await using instance = await service.startAnother();
  using api = new Api(instance.url, service.api.key);
  const atStart = residentMegabytes(instance.pid);
  const start = performance.now();
  const firstClaim = await lab.measure('first claim, s', () => timed(() => workOne(api, 'main')));
  const quietAfter = ((await settled(lab, instance.pid)) - start) / 1000;
  return { atStart, firstClaim, quietAfter, resident: residentMegabytes(instance.pid) };
}

async function manyGroups(lab: Lab): Promise<Figure[]> {
  const count = lab.count(1_000_000);
  await using service = await startService(lab, (sql) =>
    fillLive(sql, { queue: 'main', count, groups: count }),
  );
  const { starts } = await lab.interleave({ starts: () => coldStart(lab, service) });
  const all = (figure: keyof (typeof starts)[number]): number[] => starts.map((start) => start[figure]);
  const groups = `${count.toLocaleString('en-US')} groups that have a job ready`;
  const detail = `${Math.round(median(all('atStart')))} MB before the first claim; quiet ${Math.round(median(all('quietAfter')))} s after it`;
  return [
    { ...overRounds(`Resident memory with ${groups}`, all('resident'), 'MB'), detail },
    atMost(1, overRounds(`First claim after a start, with ${groups}`, all('firstClaim'), 's')),
  ];
}

export const groups: Case = {
  name: 'groups',
  summary: 'drain with group limits and blocked groups; a start with a million groups',
  minutes: 4,
  gigabytes: 10,
  run: async (lab) => ({ figures: [...(await throughput(lab)), ...(await manyGroups(lab))] }),
};
