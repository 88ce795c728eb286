import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CASES } from '../cases/index.ts';
import { isCleanCommit } from '../harness/commit.ts';
import type { Result } from '../run.ts';

/** Those of the cases asked for, or else all that the folder has. */
export function readResults(folder: string, asked: string[]): Result[] {
  const fileOf = (name: string): string => join(folder, `${name}.json`);
  const found = CASES.map(({ name }) => name).filter((name) => existsSync(fileOf(name)));
  const missing = asked.filter((name) => !found.includes(name));
  if (missing.length > 0) throw new Error(`There are no results of ${missing.join(', ')} in ${folder}.`);
  if (found.length === 0) throw new Error(`There are no results in ${folder}.`);
  return (asked.length > 0 ? asked : found).map((name) => JSON.parse(readFileSync(fileOf(name), 'utf8')));
}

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

const buildOf = ({ environment }: Result): string => environment.Leasehold ?? 'unknown';

/** Throws unless the results are of full runs on one clean commit. */
export function checkFitToPublish(results: Result[]): void {
  function refuse(why: string, unfit: Result[]): void {
    if (unfit.length === 0) return;
    const named = unfit.map((result) => `${result.case} (${buildOf(result)})`).join(', ');
    throw new Error(`These ${why}: ${named}. Run them again, or give --docs.`);
  }
  refuse(
    'did not run in full with default settings',
    results.filter((result) => !isFull(result)),
  );
  refuse(
    'did not measure a clean commit',
    results.filter((result) => !isCleanCommit(buildOf(result))),
  );
  if (new Set(results.map(buildOf)).size > 1) refuse('measured different commits', results);
}
