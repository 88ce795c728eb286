import { setTimeout as sleep } from 'node:timers/promises';
import type { Lab } from '../harness/lab.ts';
import { storageOf } from '../harness/observe.ts';
import { type Service, startService } from '../harness/service.ts';
import { residentMegabytes } from '../harness/usage.ts';
import { Ledger } from '../load/ledger.ts';
import { countsOf } from '../load/rates.ts';
import { churn } from '../load/traffic.ts';
import { median } from '../statistics.ts';
import { during, secondsSince } from '../time.ts';
import { atLeast, atMost, type Case, ratio } from './case.ts';

const MINUTES = 20;
const SAMPLES = 20;
const SIZES = { memory: 'Resident memory', tables: 'Table size', indexes: 'Index size', toast: 'TOAST size' };

type Sample = Record<keyof typeof SIZES | 'minute' | 'rate' | 'kept', number>;

async function watch(lab: Lab, service: Service, ledger: Ledger, seconds: number): Promise<Sample[]> {
  const start = performance.now();
  const samples: Sample[] = [];
  while (samples.length < SAMPLES) {
    const minute = ((samples.length + 1) * seconds) / SAMPLES / 60;
    const rate = await lab.measure(`until minute ${minute.toFixed(2)}`, async () => {
      const [from, seen] = [performance.now(), ledger.seen];
      await sleep(Math.max(1, (minute * 60 - secondsSince(start)) * 1000));
      return (ledger.seen - seen) / secondsSince(from);
    });
    const { completed: kept = 0 } = await countsOf(service.api, 'churn');
    samples.push({
      minute,
      rate,
      kept,
      memory: residentMegabytes(service.pid),
      ...(await storageOf(service.sql)),
    });
  }
  return samples;
}

export const soak: Case = {
  name: 'soak',
  summary: 'full load with short retention and some 100 kB payloads',
  minutes: MINUTES,
  gigabytes: 20,
  async run(lab) {
    await using service = await startService(lab);
    const seconds = lab.seconds(MINUTES * 60);
    const ledger = new Ledger();
    const [samples] = await Promise.all([
      watch(lab, service, ledger, seconds),
      churn(service.api, during(seconds), ledger),
    ]);

    // The first quarter is the ramp. Steady growth from nothing would make the last twice the second.
    const quarter = (key: keyof Sample, n: number): number[] =>
      samples.slice(((n - 1) * SAMPLES) / 4, (n * SAMPLES) / 4).map((sample) => sample[key]);
    const rate = ratio(
      'Rate in the soak, last quarter to second',
      median(quarter('rate', 4)),
      median(quarter('rate', 2)),
    );
    const keys = Object.keys(SIZES) as (keyof typeof SIZES)[];
    const sizes = keys.map((key) => {
      const name = `${SIZES[key]} in the soak, peak of the last quarter to second`;
      return atMost(1.25, ratio(name, Math.max(...quarter(key, 4)), Math.max(...quarter(key, 2)), 'MB'));
    });
    const table = {
      title: `The soak: ${ledger.seen.toLocaleString('en-US')} jobs`,
      columns: ['Minute', 'Jobs/s', 'Finished jobs kept', ...keys.map((key) => `${SIZES[key]}, MB`)],
      rows: samples.map((sample) => [
        sample.minute,
        sample.rate,
        sample.kept,
        ...keys.map((key) => sample[key]),
      ]),
    };
    return { figures: [atLeast(0.9, rate), ...sizes], tables: [table] };
  },
};
