import type { Cell, Figure, Table } from '../cases/case.ts';
import type { Spread } from '../statistics.ts';

export function formatNumber(value: number): string {
  const digits = Math.abs(value) >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
  return value.toLocaleString('en-US', digits);
}

/** Nothing for a single round, or for rounds that all gave the same. */
function formatRange(range?: Spread['range']): string {
  return range && range[0] !== range[1] ? ` (${range.map(formatNumber).join('–')})` : '';
}

export function formatCell(cell: Cell): string {
  if (typeof cell === 'string') return cell;
  return typeof cell === 'number' ? formatNumber(cell) : formatNumber(cell.median) + formatRange(cell.range);
}

const withUnit = (value: number, unit: string): string =>
  `${formatNumber(value)}${/^[×%]|^$/.test(unit) ? '' : ' '}${unit}`;

export const formatFigure = ({ value, unit, range }: Figure): string =>
  withUnit(value, unit) + formatRange(range);

export function figureTable(figures: Figure[]): Table {
  return {
    title: 'Targets',
    columns: ['Measure', 'Figure', 'Target', 'Result', 'Detail'],
    rows: figures.map((figure) => [
      figure.name,
      formatFigure(figure),
      figure.target ? `${figure.target.bound} ${withUnit(figure.target.value, figure.unit)}` : '',
      figure.target ? (figure.target.met ? 'met' : 'missed') : '',
      figure.detail ?? '',
    ]),
  };
}

/** Markdown, aligned so that it reads as well in a terminal. */
export function formatTable({ columns, rows }: Table): string {
  const cells = rows.map((row) => row.map(formatCell));
  const widths = columns.map((title, i) =>
    Math.max(3, title.length, ...cells.map((row) => row[i]?.length ?? 0)),
  );
  const line = (row: string[]): string =>
    `| ${widths.map((width, i) => (row[i] ?? '').padEnd(width)).join(' | ')} |`;
  return [columns, widths.map((width) => '-'.repeat(width)), ...cells].map(line).join('\n');
}
