import type { Lab } from '../harness/lab.ts';
import { formatCell } from '../report/format.ts';
import { median, type Spread, spread } from '../statistics.ts';

export interface Figure {
  name: string;
  value: number;
  /** Over the rounds. */
  range?: Spread['range'];
  unit: string;
  target?: { bound: 'at least' | 'at most'; value: number; met: boolean };
  detail?: string;
}

export type Cell = string | number | Spread;

export interface Table {
  title: string;
  columns: string[];
  rows: Cell[][];
}

export interface Findings {
  figures: Figure[];
  tables?: Table[];
  /** Of programs that only this case uses. */
  versions?: Record<string, string>;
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

/** The median of what the rounds gave, with their range. */
export function overRounds(name: string, values: number[], unit: string): Figure {
  const { median, range } = spread(values);
  return { name, value: median, range, unit };
}

/** Of the medians of two figures that each round gave. The range is that of the ratios within a round. */
export function ratio(
  name: string,
  value: number | number[],
  base: number | number[],
  unit = 'jobs/s',
): Figure {
  const [values, bases] = [[value].flat(), [base].flat()];
  const { range } = spread(values.map((value, round) => value / (bases[round] as number)));
  const detail = `${formatCell(spread(values))} against ${formatCell(spread(bases))} ${unit}`;
  return { name, value: median(values) / median(bases), range, unit: '×', detail };
}
