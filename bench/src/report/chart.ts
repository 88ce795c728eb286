import type { Table } from '../cases/case.ts';
import { formatNumber } from './format.ts';

const [LABELS, BARS, VALUES, ROW, HEADING] = [185, 200, 65, 21, 44];
const PANEL = LABELS + BARS + VALUES;

const STYLE = `
  text { font: 12px system-ui, sans-serif; fill: #1f2328 }
  .title, .ours text { font-weight: 600 }
  .title { font-size: 14px }
  .paper { fill: #fff }
  .peer rect { fill: #8c959f }
  .ours rect { fill: #0969da }
  path { fill: none; stroke: #1f2328 }
  .aside rect { fill: none; stroke: #0969da; stroke-dasharray: 3 2 }
  @media (prefers-color-scheme: dark) {
    text { fill: #e6edf3 }
    path { stroke: #e6edf3 }
    .paper { fill: #0d1117 }
    .ours rect { fill: #4493f8 }
  }`;

const text = (value: string): string => value.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

function panel({ columns, rows }: Table, column: number): string[] {
  const title = columns[column] ?? '';
  const lowerIsBetter = title.endsWith('ms');
  const bars = rows
    .flatMap(({ 0: name, [column]: cell }) =>
      typeof cell === 'object' ? [{ name: String(name), ...cell }] : [],
    )
    .sort((a, b) => (lowerIsBetter ? a.median - b.median : b.median - a.median));
  const largest = Math.max(...bars.map((bar) => bar.range[1]));
  const scaled = (value: number): number => Math.max(1, Math.round((BARS * value) / largest));
  const drawn = bars.map(({ name, median, range: [least, most] }, index) => {
    const kind = name === 'Leasehold' ? 'ours' : name.startsWith('Leasehold') ? 'aside' : 'peer';
    return [
      `<g class="${kind}" transform="translate(${LABELS} ${HEADING + index * ROW})">`,
      `<text x="-8" y="11" text-anchor="end">${text(name)}</text>`,
      `<rect width="${scaled(median)}" height="14" rx="2"/>`,
      `<path d="M${scaled(least)} 4v6m0 -3H${scaled(most)}m0 -3v6"/>`,
      `<text x="${scaled(most) + 6}" y="11">${formatNumber(median)}</text></g>`,
    ].join('');
  });
  const heading = `${title} (${lowerIsBetter ? 'lower' : 'higher'} is better)`;
  return [`<text class="title" x="12" y="30">${text(heading)}</text>`, ...drawn];
}

/** A bar chart for each column of the table but the first, which names the bars. A whisker shows the range. */
export function chart(table: Table): string {
  const panelHeight = HEADING + ROW * table.rows.length;
  const panels = table.columns.slice(1).map((_, index) => {
    const at = `${(index % 2) * PANEL} ${Math.floor(index / 2) * panelHeight}`;
    return [`<g transform="translate(${at})">`, ...panel(table, index + 1), '</g>'].join('\n');
  });
  const [width, height] = [2 * PANEL, Math.ceil(panels.length / 2) * panelHeight];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img">`,
    `<title>${text(table.title)}</title>`,
    `<style>${STYLE}\n</style>`,
    `<rect class="paper" width="${width}" height="${height}"/>`,
    ...panels,
    '</svg>\n',
  ].join('\n');
}
