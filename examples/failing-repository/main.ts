import { setTimeout as sleep } from 'node:timers/promises';
import { withService } from '../support/service.ts';
import { printTable } from '../support/table.ts';
import { backoffFor, type Reprieve, runScenario } from './scenario.ts';

const HEALTHY = 1000;
const SYNCS = 20;
const SYNC_SECONDS = 3;

await withService(async (service) => {
  const { baseSeconds = 0, maxSeconds = 0 } = backoffFor(SYNC_SECONDS);
  console.log(`${SYNCS} syncs of ${HEALTHY} healthy repositories, ${SYNC_SECONDS} s apart.`);
  console.log(`The backoff starts at ${baseSeconds.toFixed(1)} s; its ceiling is ${maxSeconds} s.\n`);
  let syncedAt = performance.now();
  const nextSync = async (): Promise<void> => {
    await sleep(Math.max(syncedAt + SYNC_SECONDS * 1000 - performance.now(), 0));
    syncedAt = performance.now();
  };
  const report = await runScenario({
    ...service,
    healthy: HEALTHY,
    syncs: SYNCS,
    syncSeconds: SYNC_SECONDS,
    nextSync,
  });

  const { healthyOnly, withoutBackoff, withBackoff, restart } = report;
  const troubled = [withoutBackoff, withBackoff];
  printTable([
    ['', 'healthy only', 'no backoff', 'backoff'],
    ['Healthy repositories indexed', ...[healthyOnly, ...troubled].map((tally) => tally.healthyIndexed)],
    [
      'Median sync of the healthy ones',
      ...[healthyOnly, ...troubled].map((tally) => `${Math.round(tally.medianSyncMs)} ms`),
    ],
    ['Attempts: always fails', '', ...troubled.map((tally) => tally.brokenGaps.length + 1)],
    ['Attempts: fails every other time', '', ...troubled.map((tally) => tally.flakyGaps.length + 1)],
  ]);

  const listed = (gaps: number[]): string => gaps.map((gap) => gap.toFixed(1)).join(', ');
  const freed = ({ waitedSeconds, savedSeconds }: Reprieve): string =>
    `tried within ${Math.round(waitedSeconds * 1000)} ms, ${savedSeconds.toFixed(1)} s before its backoff would have ended`;
  console.log(`Seconds between attempts, always fails: ${listed(withBackoff.brokenGaps)}`);
  console.log(`Seconds between attempts, fails every other time: ${listed(withBackoff.flakyGaps)}`);
  console.log(
    restart
      ? `Blocked until ${restart.before} before a restart of the service, and ${restart.after} after it`
      : 'The service is not ours to restart, so that step was left out',
  );
  console.log(`With new options: ${freed(report.newOptions)}`);
  console.log(`After a reset: ${freed(report.reset)}`);
});
