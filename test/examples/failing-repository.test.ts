import { expect, test } from 'vitest';
import { runScenario } from '../../examples/failing-repository/scenario.ts';
import { Leasehold } from '../../src/client/index.ts';
import { createDatabase, startInstance } from '../support/index.ts';

const HOUR = 3600;
const SYNCS = 18;
const HEALTHY = 20;
const inSyncs = (gaps) => gaps.map((seconds) => Math.round(seconds / HOUR));

const database = await createDatabase();
let instance = await startInstance(database);
const report = await runScenario({
  client: new Leasehold({ url: instance.url }),
  healthy: HEALTHY,
  syncs: SYNCS,
  syncSeconds: HOUR,
  nextSync: () => database.clock.advance(HOUR),
  async restart() {
    await instance.close();
    instance = await startInstance(database, { port: Number(new URL(instance.url).port) });
  },
});

test('without backoff both troubled repositories are tried at every sync', () => {
  expect(inSyncs(report.withoutBackoff.brokenGaps)).toEqual(Array(SYNCS - 1).fill(1));
  expect(inSyncs(report.withoutBackoff.flakyGaps)).toEqual(Array(SYNCS - 1).fill(1));
});

test('attempts thin out up to the ceiling, across a restart', () => {
  expect(inSyncs(report.withBackoff.brokenGaps)).toEqual([1, 2, 3, 5, 5]);
  expect(report.restart.before).toEqual(expect.any(String));
  expect(report.restart.after).toBe(report.restart.before);
});

test('every healthy repository is indexed in every sync', () => {
  expect(report.withBackoff.healthyIndexed).toBe(HEALTHY * SYNCS);
});

test.each(['newOptions', 'reset'])('%s has it tried before its backoff has ended', (reprieve) => {
  expect(report[reprieve].savedSeconds).toBeGreaterThan(HOUR);
});

test('one that fails every other time waits longer after each failure too', () => {
  const afterFailures = inSyncs(report.withBackoff.flakyGaps).filter((_, index) => index % 2 === 0);
  expect(afterFailures.slice(0, 4)).toEqual([1, 2, 3, 5]);
});
