import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Figure, Table } from '../cases/case.ts';
import { CONTESTS } from '../cases/index.ts';
import type { Result } from '../run.ts';
import { chart } from './chart.ts';
import { figureTable, formatFigure, formatTable } from './format.ts';
import { headline } from './headline.ts';
import { checkFitToPublish, readResults } from './results.ts';

const README = 'README.md';
const MANUAL = 'docs/performance.md';
const CHART = 'docs/performance.svg';
const SCALING = 'docs/scaling.md';
const RESULTS = 'bench/results.md';

const section = (level: string, table: Table): string => `${level} ${table.title}\n\n${formatTable(table)}`;

const isContest = (result: Result): boolean => CONTESTS.some(({ name }) => name === result.case);

/** A contest's rates stand in the manual's table, so its targets do not repeat them. */
const withoutRates = ({ detail: _, ...figure }: Figure): Figure => figure;

function measuredOn({ environment, versions = {}, at }: Result): string {
  const { Leasehold, PostgreSQL, Node, Machine, 'Stolen time': stolen } = environment;
  const programs = Object.entries({ Leasehold, PostgreSQL, Node, ...versions }).map((pair) => pair.join(' '));
  return `${programs.join('; ')}; ${Machine}; stolen time ${stolen}; ${at.slice(0, 10)}.`;
}

function peersParts({ environment, at }: Result, compared: Table): string[] {
  const rows = Object.entries({ ...environment, Date: at.slice(0, 10) });
  return [
    '![Bar charts of the table below](performance.svg)',
    formatTable(compared),
    section('###', { title: 'Measured on', columns: ['Part', 'Version'], rows }),
  ];
}

/** Of the other contests, which stand only in the manual. */
function contestParts(result: Result, compared: Table): string[] {
  const targets = result.figures.filter(({ target }) => target).map(withoutRates);
  const notes = result.figures
    .filter(({ target }) => !target)
    .map((figure) => `${figure.name}: ${formatFigure(figure)}.`);
  const tables = targets.length > 0 ? [compared, figureTable(targets)] : [compared];
  return [...tables.map(formatTable), [...notes, measuredOn(result)].join('\n')];
}

function resultParts(result: Result): string[] {
  const { figures, tables = [] } = result;
  const inManual = isContest(result);
  const targets = inManual ? figures.map(withoutRates) : figures;
  return [
    measuredOn(result),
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
 * Puts each case's figures into its own section of bench/results.md, and the tables of other queues into the
 * manual and the README. `sizing` goes to the page on scaling. The sections of other cases stay as they are. With
 * `draft`, the pages and the chart go to that folder instead.
 */
export function publish(folder: string, names: string[], root: string, draft?: string): void {
  const results = readResults(folder, names);
  if (!draft) checkFitToPublish(results);

  // All are made before any is written, so that a failure cannot leave the pages from different runs.
  const files = new Map<string, string>();
  function put(path: string, name: string, parts: string[]): void {
    const page = files.get(path) ?? readFileSync(join(root, path), 'utf8');
    files.set(path, withFigures(page, path, name, parts));
  }
  for (const result of results) {
    const compared = isContest(result) ? result.tables?.[0] : undefined;
    if (result.case === 'sizing')
      put(SCALING, result.case, [...(result.tables ?? []).map(formatTable), measuredOn(result)]);
    else if (!compared) put(RESULTS, result.case, resultParts(result));
    else if (result.case !== 'peers') put(MANUAL, result.case, contestParts(result, compared));
    else {
      put(RESULTS, result.case, resultParts(result));
      put(MANUAL, result.case, peersParts(result, compared));
      put(README, result.case, [formatTable(headline(compared))]);
      files.set(CHART, chart(compared));
    }
  }
  if (draft) mkdirSync(draft, { recursive: true });
  for (const [path, text] of files) {
    const target = draft ? join(draft, basename(path)) : join(root, path);
    writeFileSync(target, text);
    console.log(`Wrote ${target}`);
  }
}
