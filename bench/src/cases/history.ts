import { fillFinished, fillLive } from '../fill/jobs.ts';
import type { Lab } from '../harness/lab.ts';
import { type Service, startService } from '../harness/service.ts';
import type { Api } from '../load/api.ts';
import { countsOf, drainRate, warmUp } from '../load/rates.ts';
import { median } from '../statistics.ts';
import { timed } from '../time.ts';
import { atLeast, atMost, type Case, type Findings, ratio } from './case.ts';

const QUEUE = 'main';

interface Request {
  path: string;
  /** Makes it a POST. */
  body?: object;
}

/** What the dashboard's pages ask for, with filters that match many jobs, few and none. */
function dashboardRequests(failedId: string): Request[] {
  const queue = `/v1/queues/${QUEUE}`;
  const longAgo = new Date(Date.now() - 11 * 3600_000).toISOString();
  const filters = [
    ...['completed', 'failed', 'cancelled', 'ready', 'running', 'scheduled', 'waiting'].map(
      (s) => `state=${s}`,
    ),
    ...['type=type-1', 'type=absent', 'group=group-7', 'group=absent', 'state=failed&errorCode=code-3'],
    ...['errorCode=absent', `finishedBefore=${longAgo}`, `finishedAfter=${longAgo}`],
  ];
  const paths = [
    ...[
      '/v1/key',
      '/v1/keys',
      '/v1/queues?limit=1000',
      '/v1/workers?limit=1000',
      '/v1/schedules',
      '/v1/diagnostics',
      '/metrics',
    ],
    ...['/v1/activity?period=hour', '/v1/activity?period=day', '/v1/jobs', '/v1/jobs?state=failed'],
    ...['', '/activity?period=day', '/errors', '/groups', '/groups?blocked=true'].map((page) => queue + page),
    `${queue}/group?name=group-7`,
    ...filters.map((filter) => `/v1/jobs?queue=${QUEUE}&${filter}`),
    `/v1/jobs/${failedId}`,
    ...['parentId', 'dependencyOf', 'dependsOn'].map((relation) => `/v1/jobs?${relation}=${failedId}`),
  ];
  return [
    ...paths.map((path) => ({ path })),
    {
      path: `${queue}/retry`,
      body: { state: 'failed', errorCode: 'code-3', group: 'group-7', dryRun: true },
    },
    { path: `${queue}/purge`, body: { state: 'completed', dryRun: true } },
  ];
}

async function dashboard(api: Api): Promise<Findings> {
  const { jobs } = await api.call<{ jobs: { id: string }[] }>('GET', '/v1/jobs?state=failed');
  const timings: { request: string; typical: number; slowest: number }[] = [];
  for (const { path, body } of dashboardRequests(jobs[0]?.id ?? '')) {
    const method = body ? 'POST' : 'GET';
    const times: number[] = [];
    while (times.length < 3) times.push(1000 * (await timed(() => api.text(method, path, body))));
    timings.push({ request: `${method} ${path}`, typical: median(times), slowest: Math.max(...times) });
  }
  timings.sort((a, b) => b.slowest - a.slowest);
  const [worst = { request: '', slowest: Number.NaN }] = timings;
  const name = `Slowest of ${timings.length} dashboard requests, each made three times`;
  const rows = timings.slice(0, 8).map(({ request, typical, slowest }) => [request, typical, slowest]);
  return {
    figures: [atMost(200, { name, value: worst.slowest, unit: 'ms', detail: worst.request })],
    tables: [
      { title: 'The slowest dashboard requests', columns: ['Request', 'Median, ms', 'Slowest, ms'], rows },
    ],
  };
}

function startWithHistory(lab: Lab, count: number): Promise<Service> {
  return startService(lab, async (sql) => {
    await fillFinished(sql, { queue: QUEUE, count, groups: 1000 });
    await fillLive(sql, { queue: QUEUE, count: 1000, groups: 1000 }, 'scheduled');
  });
}

export const history: Case = {
  name: 'history',
  summary: 'drain and dashboard requests with ten million finished jobs kept',
  minutes: 4.5,
  gigabytes: 20,
  async run(lab) {
    const count = lab.count(10_000_000);
    await using large = await startWithHistory(lab, count);
    await using small = await startService(lab);
    await warmUp(lab, small, large);
    const rates = await lab.interleave({
      small: () => drainRate(lab, 'small tables', small, QUEUE),
      large: () => drainRate(lab, 'with history', large, QUEUE),
    });
    const { completed = 0, failed = 0 } = await countsOf(large.api, QUEUE);
    if (completed + failed < count) throw new Error('The history was not kept.');

    const { figures, tables } = await dashboard(large.api);
    const name = `Drain with ${count.toLocaleString('en-US')} finished jobs kept, to small tables`;
    return { figures: [atLeast(0.9, ratio(name, rates.large, rates.small)), ...figures], tables };
  },
};
