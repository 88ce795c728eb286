import type { Lab } from '../harness/lab.ts';
import { formatNumber } from '../report/format.ts';

export interface Figure {
  name: string;
  value: number;
  unit: string;
  target?: { bound: 'at least' | 'at most'; value: number; met: boolean };
  detail?: string;
}

export interface Table {
  title: string;
  columns: string[];
  rows: (string | number)[][];
}

export interface Findings {
  figures: Figure[];
  tables?: Table[];
}

export interface Case {
  name: string;
  summary: string;
  /** Roughly, at full scale on two cores. */
  minutes: number;
  gigabytes: number;
  run(lab: Lab): Promise<Findings>;
}

export function atLeast(value: number, figure: Figure): Figure {
  return { ...figure, target: { bound: 'at least', value, met: figure.value >= value } };
}

export function atMost(value: number, figure: Figure): Figure {
  return { ...figure, target: { bound: 'at most', value, met: figure.value <= value } };
}

export function ratio(name: string, value: number, base: number, unit = 'jobs/s'): Figure {
  const detail = `${formatNumber(value)} against ${formatNumber(base)} ${unit}`;
  return { name, value: value / base, unit: '×', detail };
}
