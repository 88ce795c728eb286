import { Pace } from '../load/pace.ts';
import { formatNumber } from '../report/format.ts';
import { median } from '../statistics.ts';
import type { Postgres } from './postgres.ts';
import { cpuSeconds, familyCpuSeconds, type Meters, startMeters } from './usage.ts';

/** No timed run is shorter at full scale, so that none is decided by one stall or one burst. */
const RUN_SECONDS = 5;

export interface Options {
  /** Multiplies job counts and durations. Only a run at 1 is fit to publish. */
  scale: number;
  rounds: number;
  /** The built product. */
  dist: string;
  serviceFlags: string[];
  /** An earlier commit and its build, to run beside `dist` in the peers and isolation cases. */
  against?: { commit: string; dist: string };
  contenders?: string[];
  workloads?: string[];
  troubles?: string[];
  tune: Record<string, number>;
}

/** What a case works with. */
export class Lab {
  readonly options: Options;
  readonly postgres: Postgres;
  readonly folder: string;
  /** The processes of the services that are running. */
  readonly services = new Set<number>();
  /** Every single run, with the CPU seconds that it took. */
  readonly runs: { name: string; value: number; seconds: Record<string, number> }[] = [];
  readonly #paces = new Map<string, Pace>();

  constructor(options: Options, postgres: Postgres, folder: string) {
    this.options = options;
    this.postgres = postgres;
    this.folder = folder;
  }

  count(full: number): number {
    return Math.ceil(full * this.options.scale);
  }

  seconds(full: number): number {
    return Math.max(full * this.options.scale, Math.min(full, 0.3));
  }

  /** The least that a timed run lasts. */
  get runSeconds(): number {
    return this.seconds(RUN_SECONDS);
  }

  /** Runs of one name share what is known of their rate. */
  pace(name: string): Pace {
    const pace = this.#paces.get(name) ?? new Pace();
    this.#paces.set(name, pace);
    return pace;
  }

  meters(): Meters {
    const services = [...this.services];
    return {
      client: () => cpuSeconds(process.pid),
      service: () => services.reduce((total, pid) => total + cpuSeconds(pid), 0),
      database: () => familyCpuSeconds(this.postgres.pid),
    };
  }

  record(name: string, value: number, seconds: Record<string, number>): void {
    this.runs.push({ name, value, seconds });
    const used = Object.entries(seconds).map(([who, time]) => `${who} ${time.toFixed(2)} s`);
    console.log(`  ${name.padEnd(52)} ${formatNumber(value).padStart(10)}   ${used.join(', ')}`);
  }

  async measure(name: string, action: () => Promise<number>): Promise<number> {
    const read = startMeters(this.meters());
    const value = await action();
    this.record(name, value, read());
    return value;
  }

  /** Takes the runs in turn, round after round, so that a slow minute falls on all of them; gives medians. */
  async interleave<Name extends string>(
    runs: Record<Name, () => Promise<number>>,
  ): Promise<Record<Name, number>> {
    const all = (Object.keys(runs) as Name[]).map((name) => ({ name, values: [] as number[] }));
    for (let round = 0; round < this.options.rounds; round++) {
      for (const { name, values } of round % 2 ? all.toReversed() : all) values.push(await runs[name]());
    }
    return Object.fromEntries(all.map(({ name, values }) => [name, median(values)])) as Record<Name, number>;
  }
}
