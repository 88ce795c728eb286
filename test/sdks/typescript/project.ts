import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execute, inRepository } from '../support/tools.ts';

const LOCKED = JSON.parse(readFileSync(inRepository('package-lock.json'), 'utf8')).packages;

export const TSC = inRepository('node_modules/.bin/tsc');

/** Makes a folder a project of ES modules that depends on these packages, in the versions that the service has. */
export function writeManifest(folder, names) {
  const dependencies = Object.fromEntries(
    names.map((name) => [name, LOCKED[`node_modules/${name}`].version]),
  );
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ type: 'module', dependencies }));
}

/** Checks the types of a folder's programs strictly, and writes the JavaScript beside them. */
export function compile(folder) {
  writeFileSync(
    join(folder, 'tsconfig.json'),
    readFileSync(new URL('programs/tsconfig.json', import.meta.url)),
  );
  return execute([TSC, '--project', folder]);
}
