import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tallyOf } from './checks/bystander.ts';
import { violationsIn } from './checks/index.ts';
import { ledgerOf } from './checks/ledger.ts';
import { isUnknown, readCalls } from './history.ts';
import { pathsInCalls, pathsInDatabase, pathsInSqs } from './paths.ts';

const EXAMPLES_PER_RULE = 3;
/** While one queue is checked, the service lists another. */
const QUEUES_AT_ONCE = 3;

const lines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join('');

export async function finalRecords(reader, queue) {
  const jobs = [];
  for (let cursor = ''; cursor !== undefined; ) {
    const page = await reader.ask('GET', `/v1/jobs?queue=${queue}&full=true&limit=1000${cursor}`);
    jobs.push(...page.jobs);
    cursor = page.nextCursor ? `&cursor=${encodeURIComponent(page.nextCursor)}` : undefined;
  }
  return jobs;
}

async function addSteps(reader, jobs) {
  for (const job of jobs.filter(({ parentId }) => !parentId)) {
    Object.assign(job, await reader.ask('GET', `/v1/jobs/${job.id}/steps`));
  }
}

/** Checks each queue by itself. `violations` has a count, the `kinds` of queue and some examples for each rule that was broken. */
export async function audit({ rig, reader, queues, schedules, folder, conditions, mishaps, planted }) {
  const totals = { jobs: 0, attempts: 0, expiries: 0, calls: 0, unknown: 0, paths: {}, violations: {} };
  function countPaths(counts) {
    for (const [path, count] of counts) totals.paths[path] = (totals.paths[path] ?? 0) + count;
  }
  function note(violations, kind = undefined) {
    appendFileSync(join(folder, 'violations.ndjson'), lines(violations));
    for (const { rule, queue, detail } of violations) {
      totals.violations[rule] ??= { count: 0, kinds: new Set(), examples: [] };
      const found = totals.violations[rule];
      found.kinds.add(kind);
      if (++found.count <= EXAMPLES_PER_RULE) found.examples.push(queue ? `${queue}: ${detail}` : detail);
    }
  }

  async function check({ name: queue, names, kind, settings, sharedLimits, sqs, push }) {
    const jobs = (await Promise.all(names.map((name) => finalRecords(reader, name)))).flat();
    if (kind === 'durable') await addSteps(reader, jobs);
    const notices =
      settings.onFinish &&
      (await finalRecords(reader, settings.onFinish.queue)).map(({ payload }) => payload);
    const calls = readCalls(folder, queue);
    const own = schedules.filter(({ job }) => job.queue === queue);
    const history = {
      settings,
      sharedLimits,
      sqs,
      push,
      schedules: own,
      calls,
      jobs,
      notices,
      ...conditions,
    };
    if (kind === 'bystander') {
      history.bystander = {
        instance: rig.bystandersInstance.name,
        instances: rig.instances.map(({ name }) => name),
      };
      totals.bystander = tallyOf(ledgerOf(history));
    }
    const violations = [...violationsIn(history)];
    note(
      violations.map((violation) => ({ queue, ...violation })),
      kind,
    );
    if (violations.length > 0) writeFileSync(join(folder, `${queue}.jobs.ndjson`), lines(jobs));

    countPaths(sqs ? pathsInSqs(history) : pathsInCalls(kind, calls, jobs));
    totals.jobs += jobs.length;
    totals.calls += calls.length;
    totals.unknown += calls.filter(isUnknown).length;
    for (const { attempt, errors } of jobs) {
      totals.attempts += attempt;
      totals.expiries += errors.filter(({ code }) => code === 'lease_expired').length;
    }
  }

  const left = [...queues];
  async function checkInTurn() {
    while (left.length > 0) await check(left.shift());
  }
  await Promise.all(Array.from({ length: QUEUES_AT_ONCE }, checkInTurn));
  countPaths(await pathsInDatabase(rig.database.url, queues));
  // The scene of a planted bug is too small to take them all.
  const untaken = planted ? [] : Object.keys(totals.paths).filter((path) => totals.paths[path] === 0);
  note(untaken.map((path) => ({ rule: 'paths taken', detail: `There were no ${path}` })));
  note(mishaps);
  return totals;
}
