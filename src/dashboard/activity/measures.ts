import type { ActivityPoint } from '../../client/index.ts';
import { formatCompact, formatCount, sum } from '../format/numbers.ts';
import { formatDuration } from '../format/time.ts';
import type { Tone } from '../ui/badge.tsx';
import type { Scale } from './plot.tsx';

export interface Series {
  label: string;
  tone: Tone;
  value: (point: ActivityPoint) => number | null;
  /** The series over these points as one figure, for the legend. */
  summary: (points: readonly ActivityPoint[]) => string;
}

export interface Measure {
  title: string;
  scale: Scale;
  series: readonly Series[];
}

const COUNTS: Scale = {
  format: formatCompact,
  steps: Array.from({ length: 10 }, (_, power) => [1, 2, 5].map((digit) => digit * 10 ** power)).flat(),
};

const DURATIONS: Scale = {
  format: formatDuration,
  steps: [
    ...[0.0001, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30],
    ...[1, 2, 5, 10, 30].map((minutes) => minutes * 60),
    ...[1, 2, 6, 12, 24, 168, 720, 8760].map((hours) => hours * 3600),
  ],
};

type Count = (point: ActivityPoint) => number;

function total(label: string, tone: Tone, value: Count): Series {
  return { label, tone, value, summary: (points) => formatCount(sum(points.map(value))) };
}

function meanWait(points: readonly ActivityPoint[]): string {
  const started = sum(points.map((point) => point.started));
  const waited = sum(points.map((point) => (point.waitSeconds ?? 0) * point.started));
  return started === 0 ? '–' : formatDuration(waited / started);
}

export const MEASURES: readonly Measure[] = [
  {
    title: 'Throughput',
    scale: COUNTS,
    series: [total('Enqueued', 'blue', (p) => p.enqueued), total('Completed', 'green', (p) => p.completed)],
  },
  {
    title: 'Failures',
    scale: COUNTS,
    series: [total('Failed', 'red', (p) => p.failed), total('Retried', 'amber', (p) => p.retried)],
  },
  {
    title: 'Waiting time',
    scale: DURATIONS,
    series: [
      {
        label: 'Mean, from ready to running',
        tone: 'violet',
        value: (p) => p.waitSeconds,
        summary: meanWait,
      },
    ],
  },
];

type Values = (number | null)[];

/**
 * The last step is still being counted, and drawn like the others it would look like a collapse. Gives the line of
 * the finished steps, and the stretch from there to the open one.
 */
export function splitAtOpenStep(values: Values): [finished: Values, open: Values] {
  const open = values.length - 1;
  return [
    values.map((value, index) => (index < open ? value : null)),
    values.map((value, index) => (index >= open - 1 ? value : null)),
  ];
}
