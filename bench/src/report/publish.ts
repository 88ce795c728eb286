import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Table } from '../cases/case.ts';
import { CASES } from '../cases/index.ts';
import type { Result } from '../run.ts';
import { chart } from './chart.ts';
import { figureTable, formatTable } from './format.ts';

const FIGURES = /(?<=<!-- figures -->\n)[\s\S]*(?=<!-- end of figures -->)/;

function isFull({ options }: Result): boolean {
  const altered =
    options.contenders ?? options.workloads ?? options.serviceFlags[0] ?? Object.keys(options.tune)[0];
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

/** Replaces the figures in performance.md. With `draft`, the page and chart go to that folder instead. */
export function publish(folder: string, docs: string, draft?: string): void {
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

  const target = draft ?? docs;
  mkdirSync(target, { recursive: true });
  const parts: string[] = [];
  const [compared] = results.find((result) => result.case === 'peers')?.tables ?? [];
  if (compared) {
    writeFileSync(join(target, 'performance.svg'), chart(compared));
    parts.push('![Bar charts of the table below](performance.svg)', formatTable(compared));
  }
  parts.push(section(figureTable(results.flatMap((result) => result.figures))));
  if (missing.length > 0) parts.push(`Not measured: ${missing.join(', ')}.`);
  const others = results.flatMap((result) => result.tables ?? []).filter((table) => table !== compared);
  parts.push(...[environmentTable(results), ...others].map(section));

  const page = readFileSync(join(docs, 'performance.md'), 'utf8');
  if (!FIGURES.test(page)) throw new Error('performance.md has lost the comments that mark its figures.');
  writeFileSync(
    join(target, 'performance.md'),
    page.replace(FIGURES, () => `\n${parts.join('\n\n')}\n\n`),
  );
  console.log(`Wrote ${join(target, 'performance.md')}`);
}
