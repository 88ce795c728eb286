import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Table } from '../cases/case.ts';
import { CASES } from '../cases/index.ts';
import type { Result } from '../run.ts';
import { chart } from './chart.ts';
import { figureTable, formatTable } from './format.ts';

const MANUAL = 'docs/performance.md';
const CHART = 'docs/performance.svg';
const RESULTS = 'bench/results.md';

function isFull({ options }: Result): boolean {
  const altered =
    options.against ??
    options.contenders ??
    options.workloads ??
    options.troubles ??
    options.serviceFlags[0] ??
    Object.keys(options.tune)[0];
  return options.scale === 1 && options.rounds >= 3 && altered === undefined;
}

function readResults(folder: string, asked: string[]): Result[] {
  const fileOf = (name: string): string => join(folder, `${name}.json`);
  const found = CASES.map(({ name }) => name).filter((name) => existsSync(fileOf(name)));
  const missing = asked.filter((name) => !found.includes(name));
  if (missing.length > 0) throw new Error(`There are no results of ${missing.join(', ')} in ${folder}.`);
  if (found.length === 0) throw new Error(`There are no results in ${folder}.`);
  return (asked.length > 0 ? asked : found).map((name) => JSON.parse(readFileSync(fileOf(name), 'utf8')));
}

const section = (level: string, table: Table): string => `${level} ${table.title}\n\n${formatTable(table)}`;

function manualParts({ environment, at }: Result, compared: Table): string[] {
  const rows = Object.entries({ ...environment, Date: at.slice(0, 10) });
  return [
    '![Bar charts of the table below](performance.svg)',
    formatTable(compared),
    section('###', { title: 'Measured on', columns: ['Part', 'Version'], rows }),
  ];
}

function resultParts({ case: name, figures, tables = [], environment, at }: Result): string[] {
  const { Leasehold, PostgreSQL, Node, Machine } = environment;
  // The peers' rates stand in the manual's table, so their targets do not repeat them.
  const inManual = name === 'peers';
  const targets = inManual ? figures.map(({ detail: _, ...figure }) => figure) : figures;
  return [
    `Leasehold ${Leasehold}; PostgreSQL ${PostgreSQL}; Node ${Node}; ${Machine}; ${at.slice(0, 10)}.`,
    ...(targets.length > 0 ? [formatTable(figureTable(targets))] : []),
    ...tables.slice(inManual ? 1 : 0).map((table) => section('####', table)),
  ];
}

/** Replaces what stands between a case's two comments in a page. */
function withFigures(page: string, path: string, name: string, parts: string[]): string {
  const [start, end] = [`<!-- figures: ${name} -->`, '<!-- end of figures -->'];
  const figures = new RegExp(`(?<=${start}\\n)(?:(?!<!--)[\\s\\S])*(?=${end})`);
  if (!figures.test(page)) throw new Error(`${path} needs the comments ${start} and ${end}.`);
  return page.replace(figures, () => `\n${parts.join('\n\n')}\n\n`);
}

/**
 * Puts each case's figures into its own section of bench/results.md, and the peers' table into the manual. The
 * sections of other cases stay as they are. With `draft`, the pages and the chart go to that folder instead.
 */
export function publish(folder: string, names: string[], root: string, draft?: string): void {
  const results = readResults(folder, names);
  const partial = results.filter((result) => !isFull(result)).map((result) => result.case);
  if (partial.length > 0 && !draft) {
    throw new Error(
      `These did not run in full with default settings: ${partial.join(', ')}. Run them again, or give --docs.`,
    );
  }

  // All are made before any is written, so that a failure cannot leave the pages from different runs.
  const files = new Map<string, string>();
  function put(path: string, name: string, parts: string[]): void {
    const page = files.get(path) ?? readFileSync(join(root, path), 'utf8');
    files.set(path, withFigures(page, path, name, parts));
  }
  for (const result of results) {
    put(RESULTS, result.case, resultParts(result));
    const compared = result.case === 'peers' ? result.tables?.[0] : undefined;
    if (!compared) continue;
    put(MANUAL, result.case, manualParts(result, compared));
    files.set(CHART, chart(compared));
  }
  if (draft) mkdirSync(draft, { recursive: true });
  for (const [path, text] of files) {
    const target = draft ? join(draft, basename(path)) : join(root, path);
    writeFileSync(target, text);
    console.log(`Wrote ${target}`);
  }
}
