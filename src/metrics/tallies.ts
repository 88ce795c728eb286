import { Counter, type Metric, type Registry } from 'prom-client';

// prom-client hashes the labels on every call, about 1 µs. A job makes four such calls in a life of about
// 25 µs, so these two keep plain numbers and give them to the registry when it is scraped.

interface Description {
  readonly name: string;
  readonly help: string;
}

/** A counter with up to three labels. */
export class Tally {
  readonly #counts = new Map<string, Map<string, Map<string, number>>>();

  constructor(registry: Registry, description: Description, labelNames: readonly string[]) {
    const counter = new Counter({
      ...description,
      labelNames,
      registers: [registry],
      collect: () => {
        counter.reset();
        for (const [first, bySecond] of this.#counts) {
          for (const [second, byThird] of bySecond) {
            for (const [third, count] of byThird) {
              counter.labels(...[first, second, third].slice(0, labelNames.length)).inc(count);
            }
          }
        }
      },
    });
  }

  add(first: string, second = '', third = ''): void {
    const counts = childOf(childOf(this.#counts, first), second);
    counts.set(third, (counts.get(third) ?? 0) + 1);
  }

  /** Drops the series whose first label is not among `wanted`. */
  keepOnly(wanted: ReadonlySet<string>): void {
    keepOnly(this.#counts, wanted);
  }
}

interface Series {
  /** Not cumulative, with one more than there are bounds. */
  readonly buckets: number[];
  sum: number;
}

/** A histogram with one label. */
export class Distribution {
  readonly #bounds: readonly number[];
  readonly #series = new Map<string, Series>();

  constructor(registry: Registry, { name, help }: Description, label: string, bounds: readonly number[]) {
    this.#bounds = bounds;
    const values = () =>
      [...this.#series].flatMap(([key, series]) => this.#samples(name, { [label]: key }, series));
    const metric = { name, help, type: 'histogram', aggregator: 'sum' };
    registry.registerMetric({
      ...metric,
      get: async () => ({ ...metric, values: values() }),
    } as unknown as Metric);
  }

  observe(key: string, value: number): void {
    let series = this.#series.get(key);
    if (!series) {
      series = { buckets: new Array(this.#bounds.length + 1).fill(0), sum: 0 };
      this.#series.set(key, series);
    }
    let index = 0;
    while (value > (this.#bounds[index] ?? Number.POSITIVE_INFINITY)) index++;
    series.buckets[index] = (series.buckets[index] ?? 0) + 1;
    series.sum += value;
  }

  keepOnly(wanted: ReadonlySet<string>): void {
    keepOnly(this.#series, wanted);
  }

  #samples(name: string, labels: Record<string, string>, { buckets, sum }: Series) {
    let count = 0;
    const cumulative = buckets.map((inBucket, index) => {
      count += inBucket;
      return {
        metricName: `${name}_bucket`,
        labels: { ...labels, le: this.#bounds[index] ?? '+Inf' },
        value: count,
      };
    });
    return [
      ...cumulative,
      { metricName: `${name}_sum`, labels, value: sum },
      { metricName: `${name}_count`, labels, value: count },
    ];
  }
}

function childOf<Value>(parent: Map<string, Map<string, Value>>, key: string): Map<string, Value> {
  let child = parent.get(key);
  if (!child) {
    child = new Map();
    parent.set(key, child);
  }
  return child;
}

function keepOnly(series: Map<string, unknown>, wanted: ReadonlySet<string>): void {
  for (const key of series.keys()) if (!wanted.has(key)) series.delete(key);
}
