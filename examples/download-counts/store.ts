import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Rows `from` up to, but not including, `to`. */
export interface Range {
  from: number;
  to: number;
}

/** Downloads by package. */
export type Totals = Record<string, number>;

/** The true totals of some rows. A row's package and count follow from its number. */
export function count({ from, to }: Range): Totals {
  const totals: Totals = {};
  for (let row = from; row < to; row++) add(totals, `package-${row % 50}`, 1 + (row % 7));
  return totals;
}

export function sum(totals: Totals): number {
  return Object.values(totals).reduce((all, downloads) => all + downloads, 0);
}

function add(totals: Totals, name: string, downloads: number): void {
  totals[name] = (totals[name] ?? 0) + downloads;
}

/** Stands in for the application's database: a folder that the worker processes share. */
export class Store {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
    mkdirSync(join(folder, 'folds'), { recursive: true });
  }

  /** The rows that have changed since the last summary. */
  changed(): Range {
    return { from: this.summary().upTo, to: this.#read('rows', 0) };
  }

  receive(rows: number): void {
    this.#write('rows', this.changed().to + rows);
  }

  /** Keyed by the job, so that a second attempt replaces the first instead of adding to it. */
  fold(jobId: string, range: Range): void {
    this.#write(join('folds', jobId), count(range));
  }

  totals(): Totals {
    const totals: Totals = {};
    for (const jobId of readdirSync(join(this.folder, 'folds'))) {
      const fold = this.#read<Totals>(join('folds', jobId), {});
      for (const [name, downloads] of Object.entries(fold)) add(totals, name, downloads);
    }
    return totals;
  }

  refreshSummary(upTo: number): void {
    this.#write('summary', { upTo, downloads: sum(this.totals()) });
  }

  summary(): { upTo: number; downloads: number } {
    return this.#read('summary', { upTo: 0, downloads: 0 });
  }

  #read<Value>(name: string, initial: Value): Value {
    try {
      return JSON.parse(readFileSync(join(this.folder, name), 'utf8'));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return initial;
      throw error;
    }
  }

  #write(name: string, value: unknown): void {
    const draft = join(this.folder, `draft-${process.pid}`);
    writeFileSync(draft, JSON.stringify(value));
    renameSync(draft, join(this.folder, name));
  }
}
