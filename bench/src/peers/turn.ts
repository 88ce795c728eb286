import type { Lab } from '../harness/lab.ts';
import { leastDisturbed } from '../harness/stolen-time.ts';
import { median } from '../statistics.ts';
import type { Workload } from './contender.ts';
import { type Conditions, type Entrant, type Metered, type Seat, takeSeat } from './seat.ts';

/** With fewer, a round's p99 would be one of its few slowest samples. */
const FEWEST_PICK_UPS = 400;
/** Of a timed run's length. The warm-up opens the connections, lets the JIT compile, and shows the rate. */
const WARM_UP_SHARE = 1 / 8;
/** Into how many parts a run is cut when two builds share a turn. */
const SLICES = 16;

/** For each workload its rate or all its pick-up times, and with a detour the milliseconds of a round trip. */
export type Scores = Partial<Record<Workload | 'roundTrip', number[]>>;

/** Runs contenders through the workloads: one alone, or several a slice at a time. Gives the scores of each. */
export async function takeTurn(
  lab: Lab,
  entrants: Entrant[],
  workloads: Workload[],
  conditions?: Conditions,
): Promise<Scores[]> {
  if (workloads.length === 0) return entrants.map(() => ({}));
  await using parts = new AsyncDisposableStack();
  const seats: Seat[] = [];
  for (const entrant of entrants) seats.push(parts.use(await takeSeat(lab, entrant, conditions)));
  const scores = seats.map(({ roundTrip }): Scores => (roundTrip ? { roundTrip: [roundTrip] } : {}));

  for (const workload of workloads) {
    let warmUp = { jobs: 0, seconds: 0 };
    for (const seat of seats) warmUp = await run(lab, seat, workload, WARM_UP_SHARE);
    const runs =
      seats.length === 1
        ? [await leastDisturbed(() => run(lab, seats[0] as Seat, workload, 1))]
        : await inSlices(lab, seats, workload, warmUp.jobs / warmUp.seconds);
    for (const [index, { jobs, seconds, pickUpMs, used }] of runs.entries()) {
      const values = pickUpMs ?? [jobs / seconds];
      (scores[index] as Scores)[workload] = values;
      lab.record(`${seats[index]?.name}: ${workload}`, median(values), used);
    }
  }
  return scores;
}

/** Lasts `share` of a timed run. With a `rate`, workers get the jobs for that, and may end sooner. */
async function run(lab: Lab, seat: Seat, name: Workload, share: number, rate?: number): Promise<Metered> {
  const seconds = share * lab.runSeconds;
  if (name === 'latency') return seat.take({ name, seconds, jobs: lab.count(share * FEWEST_PICK_UPS) });
  if (name === 'enqueue' || name === 'bulk') {
    await seat.vacuum();
    return seat.take({ name, seconds });
  }
  const workOff = async (jobs: number): Promise<Metered> => {
    await seat.take({ name: 'stock', jobs });
    await seat.vacuum();
    return seat.take({ name });
  };
  return rate
    ? workOff(Math.ceil(rate * seconds))
    : lab.pace(`${seat.name}: ${name}`).lasting(seconds, workOff);
}

/** A machine's speed drifts by more in five seconds than two builds differ. In short slices it is the same for both. */
async function inSlices(lab: Lab, seats: Seat[], workload: Workload, rate: number): Promise<Metered[]> {
  const slices = new Map(seats.map((seat) => [seat, [] as Metered[]]));
  for (let slice = 0; slice < SLICES; slice++) {
    for (const seat of slice % 2 ? seats.toReversed() : seats) {
      slices.get(seat)?.push(await run(lab, seat, workload, 1 / SLICES, rate));
    }
  }
  return [...slices.values()].map((runs) => runs.reduce(sumOf));
}

function sumOf(a: Metered, b: Metered): Metered {
  return {
    jobs: a.jobs + b.jobs,
    seconds: a.seconds + b.seconds,
    pickUpMs: a.pickUpMs?.concat(b.pickUpMs ?? []),
    used: Object.fromEntries(Object.entries(a.used).map(([who, time]) => [who, time + (b.used[who] ?? 0)])),
  };
}
