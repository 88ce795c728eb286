import stringWidth from 'string-width';
import { safeText } from './safe-text.ts';

/** A number is aligned to the right, and nothing is shown as a dash. */
export type Cell = string | number | null | undefined;

/** From each heading to the cell under it. */
export type Columns<Item> = Record<string, (item: Item) => Cell>;

export function cellText(cell: Cell): string {
  if (typeof cell === 'number') return cell.toLocaleString('en-US');
  return safeText(cell || '-');
}

export function tableLines<Item>(items: readonly Item[], columns: Columns<Item>): string[] {
  const padded = Object.entries(columns).map(([heading, read]) => {
    const cells = items.map(read);
    const toRight = cells.some((cell) => typeof cell === 'number');
    const texts = [heading, ...cells.map(cellText)];
    const widths = texts.map((text) => stringWidth(text));
    const widest = widths.reduce((a, b) => Math.max(a, b));
    return texts.map((text, row) => {
      const gap = ' '.repeat(widest - (widths[row] as number));
      return toRight ? gap + text : text + gap;
    });
  });
  return Array.from({ length: items.length + 1 }, (_, row) =>
    padded
      .map((column) => column[row])
      .join('  ')
      .trimEnd(),
  );
}

/** A line for each fact that has a value. */
export function factLines(facts: Record<string, Cell>): string[] {
  const known = Object.entries(facts).filter(([, cell]) => cell || cell === 0);
  const widest = Math.max(...known.map(([name]) => name.length));
  return known.map(([name, cell]) => `${name.padEnd(widest)}  ${cellText(cell)}`);
}
