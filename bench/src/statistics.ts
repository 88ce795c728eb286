export function percentile(values: number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const value = sorted[Math.ceil(share * sorted.length) - 1];
  if (value === undefined) throw new Error('Nothing was measured.');
  return value;
}

export function median(values: number[]): number {
  const negated = values.map((value) => -value);
  return (percentile(values, 0.5) - percentile(negated, 0.5)) / 2;
}

/** Of one figure over the rounds. */
export interface Spread {
  median: number;
  range: [least: number, most: number];
}

export function spread(values: number[]): Spread {
  return { median: median(values), range: [Math.min(...values), Math.max(...values)] };
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
