import type { Cell, Table } from '../cases/case.ts';
import { ENTRANTS } from '../peers/entrants.ts';

const medianOf = (cell: Cell = ''): Cell => (typeof cell === 'object' ? cell.median : cell);

/** The README's form of the peers' table: a column for each queue, and no ranges. */
export function headline({ title, columns, rows }: Table): Table {
  const queues = rows.filter(([name]) => name !== ENTRANTS.raw.name);
  return {
    title,
    columns: ['Workload', ...queues.map(([name]) => String(name))],
    rows: columns
      .slice(1)
      .map((workload, index) => [workload, ...queues.map((row) => medianOf(row[index + 1]))]),
  };
}
