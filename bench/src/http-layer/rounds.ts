import { formatNumber } from '../report/format.ts';
import { median, percentile } from '../statistics.ts';

/** Makes this many calls, and gives the CPU microseconds that they took. */
export type Trial = (calls: number) => Promise<number>;

export interface Plan {
  rounds: number;
  /** Of CPU time, for each contender in each round. */
  turnMs: number;
}

/** Of all threads, so that garbage collection counts. */
export function cpuMicroseconds(): number {
  const { user, system } = process.cpuUsage();
  return user + system;
}

/** Warms the code up, and finds how many calls fill a turn. */
async function callsPerTurn(trial: Trial, turnMs: number): Promise<number> {
  let calls = 1;
  while ((await trial(calls)) < turnMs * 1000) calls *= 2;
  await trial(calls);
  return Math.ceil((calls * turnMs * 1000) / (await trial(calls)));
}

function summary(values: number[], format: (value: number) => string): string {
  const [low, high] = [percentile(values, 0.25), percentile(values, 0.75)];
  return `${format(median(values))} (${format(low)}–${format(high)})`;
}

/**
 * Gives the first contender's microseconds per call, and the others' ratios to it, as medians with quartiles.
 * Each ratio comes from one round, and the order changes every round, so that drift favours nobody.
 */
export async function compare(trials: Trial[], { rounds, turnMs }: Plan): Promise<string[]> {
  const contenders: { trial: Trial; calls: number; costs: number[] }[] = [];
  for (const trial of trials) contenders.push({ trial, calls: await callsPerTurn(trial, turnMs), costs: [] });
  for (let round = 0; round < rounds; round++) {
    const first = round % contenders.length;
    for (const { trial, calls, costs } of [...contenders.slice(first), ...contenders.slice(0, first)]) {
      costs.push((await trial(calls)) / calls);
    }
  }
  const [base = [], ...others] = contenders.map(({ costs }) => costs);
  const ratios = others.map((costs) => costs.map((cost, round) => cost / (base[round] as number)));
  return [summary(base, formatNumber), ...ratios.map((row) => summary(row, (ratio) => ratio.toFixed(2)))];
}
