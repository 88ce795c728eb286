import { Pace } from '../load/pace.ts';
import { formatNumber } from '../report/format.ts';
import { timed } from '../time.ts';
import type { Postgres } from './postgres.ts';
import { leastDisturbed } from './stolen-time.ts';
import { cpuSeconds, familyCpuSeconds, type Meters, startMeters, stolenSeconds } from './usage.ts';

/** No timed run is shorter at full scale, so that none is decided by one stall or one burst. */
const RUN_SECONDS = 5;
/** Of that, the length of the unrecorded run that shows how many jobs the first timed one needs. */
const PILOT_SHARE = 1 / 5;

export interface Options {
  /** Multiplies job counts and durations. Only a run at 1 is fit to publish. */
  scale: number;
  rounds: number;
  /** The built product. */
  dist: string;
  /** What that is a build of: a commit, with "-dirty" if the files differed from it. */
  build: string;
  serviceFlags: string[];
  /** An earlier commit and its build, to run beside `dist` in the cases that compare. */
  against?: { commit: string; dist: string };
  contenders?: string[];
  workloads?: string[];
  troubles?: string[];
  tune: Record<string, number>;
}

interface Work {
  jobs: number;
  work(): Promise<unknown>;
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
      stolen: stolenSeconds,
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

  /**
   * Jobs a second, in a run of `least` seconds or more. `prepare` stocks about as many jobs as it is told, and gives
   * the work to time.
   */
  async rate(
    name: string,
    prepare: (jobs: number) => Promise<Work>,
    least = this.runSeconds,
  ): Promise<number> {
    const attempt = async (asked: number) => {
      const { jobs, work } = await prepare(asked);
      const read = startMeters(this.meters());
      return { jobs, seconds: await timed(work), used: read() };
    };
    const pace = this.pace(name);
    if (!pace.isKnown) await pace.lasting(PILOT_SHARE * least, attempt);
    const { jobs, seconds, used } = await leastDisturbed(() => pace.lasting(least, attempt));
    this.record(name, jobs / seconds, used);
    return jobs / seconds;
  }

  /** Takes the runs in turn, round after round, so that a slow minute falls on all of them. */
  async interleave<Name extends string, Value>(
    runs: Record<Name, () => Promise<Value>>,
  ): Promise<Record<Name, Value[]>> {
    const all = (Object.keys(runs) as Name[]).map((name) => [name, []] as [Name, Value[]]);
    for (let round = 0; round < this.options.rounds; round++) {
      for (const [name, values] of round % 2 ? all.toReversed() : all) values.push(await runs[name]());
    }
    return Object.fromEntries(all) as Record<Name, Value[]>;
  }
}
