import { readFileSync } from 'node:fs';
import { sum } from '../statistics.ts';

const TICKS_PER_SECOND = 100;

function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    // The process has ended, and its time now counts as its parent's.
    return '';
  }
}

function ownSeconds(pid: number, fields: number): number {
  const times = readProc(`${pid}/stat`).split(') ')[1]?.split(' ') ?? [];
  return sum(times.slice(11, 11 + fields).map(Number)) / TICKS_PER_SECOND;
}

export const cpuSeconds = (pid: number): number => ownSeconds(pid, 2);

/** With the children, living and ended: PostgreSQL has a process for each connection. */
export function familyCpuSeconds(pid: number): number {
  const children = readProc(`${pid}/task/${pid}/children`).split(' ').filter(Boolean);
  return ownSeconds(pid, 4) + sum(children.map((child) => ownSeconds(Number(child), 4)));
}

/** For how long the host of a virtual machine has kept its cores waiting. */
export const stolenSeconds = (): number => Number(readProc('stat').split(/\s+/)[8] ?? 0) / TICKS_PER_SECOND;

function megabytes(pid: number, field: RegExp): number {
  const kibibytes = field.exec(readProc(`${pid}/status`))?.[1];
  if (!kibibytes) throw new Error(`Process ${pid} is gone.`);
  return (Number(kibibytes) * 1024) / 1e6;
}

export const residentMegabytes = (pid: number): number => megabytes(pid, /VmRSS:\s+(\d+)/);

/** The most since the process started, as the kernel counts it, so that no spike falls between two looks. */
export const peakResidentMegabytes = (pid: number): number => megabytes(pid, /VmHWM:\s+(\d+)/);

export const isFrozen = (pid: number): boolean => /^State:\s+T/m.test(readProc(`${pid}/status`));

export type Meters = Record<string, () => number>;

/** Starts counting. The function that it returns gives the seconds passed, and each meter's CPU seconds. */
export function startMeters(meters: Meters): () => Record<string, number> {
  const all = Object.entries({ elapsed: () => performance.now() / 1000, ...meters });
  const started = all.map(([name, read]) => ({ name, read, from: read() }));
  return () => Object.fromEntries(started.map(({ name, read, from }) => [name, read() - from]));
}
