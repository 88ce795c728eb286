import { withService } from '../support/service.ts';
import { printTable } from '../support/table.ts';
import { runSerial, runSplit } from './scenario.ts';

await withService(async ({ client }) => {
  // Time runs 240 times as fast: the serial hour takes 15 s, and the ten minutes between ticks 2.5 s.
  const pace = { msPerThousandRows: 100, tickSeconds: 2.5, leaseSeconds: 2 };
  const setup = { client, workers: 5, usualRows: 10_000, crawlerRows: 150_000, ...pace };
  console.log(
    `${setup.crawlerRows} changed rows, ${setup.workers} worker processes, a tick every ${pace.tickSeconds} s.\n`,
  );
  const serial = await runSerial(setup);
  const split = await runSplit(setup);

  const runs = [serial, split];
  printTable([
    ['', 'serial', 'split'],
    ['The run took', ...runs.map(({ seconds }) => `${seconds.toFixed(1)} s`)],
    ['Ticks skipped meanwhile', ...runs.map(({ skippedTicks }) => skippedTicks)],
    ['Downloads that there were', ...runs.map(({ downloads }) => downloads.real)],
    ['In the summary as the run ended', ...runs.map(({ downloads }) => downloads.summarised)],
    ['Counted in the end', ...runs.map(({ downloads }) => downloads.counted)],
    ["Every package's total is exact", ...runs.map(({ isExact }) => (isExact ? 'yes' : 'no'))],
  ]);
  const { killed, urgent, children } = split;
  console.log(
    `Speed-up: ${(serial.seconds / split.seconds).toFixed(1)} times, with ${children.length} children and one worker killed.`,
  );
  console.log(
    `The killed worker's chunk: ${killed.errors[0]?.code}, then ${killed.state} on attempt ${killed.attempt}.`,
  );
  console.log(
    `The urgent job started behind ${urgent.behind} chunks that were already claimed, and ahead of ${urgent.aheadOf}.`,
  );
});
