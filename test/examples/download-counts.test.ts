import { expect, test } from 'vitest';
import { runSerial, runSplit } from '../../examples/download-counts/scenario.ts';
import { Leasehold } from '../../src/client/index.ts';
import { describePostgres, startStack, until } from '../support/index.ts';

const TICK = 600;

async function setUp(workers, leaseSeconds) {
  const { url, clock } = await startStack();
  const sizes = { workers, usualRows: 2000, crawlerRows: 20_000, msPerThousandRows: 0 };
  return { clock, setup: { client: new Leasehold({ url }), ...sizes, tickSeconds: TICK, leaseSeconds } };
}

describePostgres('counting downloads', () => {
  test('a serial run that outlasts its tick is counted twice', async () => {
    const { clock, setup } = await setUp(2, 10 * TICK);
    let started = 0;
    const { downloads, isExact } = await runSerial({
      ...setup,
      async watch({ kind }) {
        if (kind !== 'started' || ++started > 1) return;
        await clock.advance(TICK);
        await until(() => started === 2);
      },
    });
    expect(isExact).toBe(false);
    expect(downloads.counted).toBeGreaterThan(1.8 * downloads.real);
  });

  test('a split run skips the tick, lets an urgent job by, survives a kill and is exact', async () => {
    const { clock, setup } = await setUp(3, 1.5 * TICK);
    const folded = new Set();
    const run = await runSplit({
      ...setup,
      async watch({ kind, id }, isKilled) {
        if (kind === 'folded') folded.add(id);
        if (!isKilled) return;
        // The dead worker's lease keeps the run unfinished until the clock is moved.
        await until(() => folded.size === 20);
        await clock.advance(TICK);
        await clock.advance(0.6 * TICK);
      },
    });

    const { real } = run.downloads;
    expect(run).toMatchObject({
      isExact: true,
      skippedTicks: 1,
      downloads: { counted: real, summarised: real },
    });
    expect(run.killed).toMatchObject({ state: 'completed', attempt: 2, errors: [{ code: 'lease_expired' }] });
    expect(run.urgent.behind).toBeLessThan(setup.workers);
    expect(run.urgent.aheadOf).toBeGreaterThan(0);

    const chunks = run.children.filter(({ type }) => type === 'chunk');
    const summary = run.children.find(({ type }) => type === 'summary');
    expect(chunks).toHaveLength(20);
    expect(Date.parse(summary.startedAt)).toBeGreaterThanOrEqual(
      Math.max(...chunks.map(({ finishedAt }) => Date.parse(finishedAt))),
    );
  });
});
