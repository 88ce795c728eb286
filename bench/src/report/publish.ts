import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Figure, Table } from '../cases/case.ts';
import { CASES } from '../cases/index.ts';
import type { Result } from '../run.ts';
import { chart } from './chart.ts';
import { figureTable, formatTable } from './format.ts';

const MANUAL = 'docs/performance.md';
const CHART = 'docs/performance.svg';
const RESULTS = 'bench/results.md';
const FIGURES = /(?<=<!-- figures -->\n)[\s\S]*(?=<!-- end of figures -->)/;

function isFull({ options }: Result): boolean {
  const altered =
    options.against ??
    options.contenders ??
    options.workloads ??
    options.serviceFlags[0] ??
    Object.keys(options.tune)[0];
  return options.scale === 1 && options.rounds >= 3 && altered === undefined;
}

function environmentTable(results: Result[]): Table {
  const facts = results.map(
    (result) => ({ ...result.environment, Date: result.at.slice(0, 10) }) as Record<string, string>,
  );
  const rows = Object.keys(facts[0] ?? {}).map((key) => [
    key,
    [...new Set(facts.map((all) => all[key]))].join(', '),
  ]);
  return { title: 'Measured on', columns: ['Part', 'Version'], rows };
}

const section = (table: Table): string => `### ${table.title}\n\n${formatTable(table)}`;

/** The peers' rates stand in the manual's table, so their targets do not repeat them. */
function figuresOf(result: Result): Figure[] {
  return result.case === 'peers' ? result.figures.map(({ detail: _, ...figure }) => figure) : result.figures;
}

function withFigures(path: string, parts: string[]): string {
  const page = readFileSync(path, 'utf8');
  if (!FIGURES.test(page)) throw new Error(`${path} has lost the comments that mark its figures.`);
  return page.replace(FIGURES, () => `\n${parts.join('\n\n')}\n\n`);
}

/**
 * Puts the peers' table and the environment into the manual, and all other figures into bench/results.md.
 * With `draft`, the pages and the chart go to that folder instead.
 */
export function publish(folder: string, root: string, draft?: string): void {
  const fileOf = (name: string): string => join(folder, `${name}.json`);
  const names = CASES.map(({ name }) => name);
  const missing = names.filter((name) => !existsSync(fileOf(name)));
  const results = names
    .filter((name) => !missing.includes(name))
    .map((name): Result => JSON.parse(readFileSync(fileOf(name), 'utf8')));
  if (results.length === 0) throw new Error(`There are no results in ${folder}.`);
  const partial = results.filter((result) => !isFull(result)).map((result) => result.case);
  if (partial.length > 0 && !draft) {
    throw new Error(
      `These did not run in full with default settings: ${partial.join(', ')}. Run them again, or give --docs.`,
    );
  }

  const [compared] = results.find((result) => result.case === 'peers')?.tables ?? [];
  const others = results.flatMap((result) => result.tables ?? []).filter((table) => table !== compared);
  const manual = compared
    ? ['![Bar charts of the table below](performance.svg)', formatTable(compared)]
    : ['Not measured: peers.'];
  manual.push(section(environmentTable(results)));
  const rest = [section(figureTable(results.flatMap(figuresOf)))];
  if (missing.length > 0) rest.push(`Not measured: ${missing.join(', ')}.`);
  rest.push(...others.map(section));

  // All are made before any is written, so that a failure cannot leave the pages from different runs.
  const files = new Map<string, string>([
    [MANUAL, withFigures(join(root, MANUAL), manual)],
    [RESULTS, withFigures(join(root, RESULTS), rest)],
  ]);
  if (compared) files.set(CHART, chart(compared));
  if (draft) mkdirSync(draft, { recursive: true });
  for (const [path, text] of files) {
    const target = draft ? join(draft, basename(path)) : join(root, path);
    writeFileSync(target, text);
    console.log(`Wrote ${target}`);
  }
}
