import { execFile } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { releasedBuild } from '../../scripts/released-build.ts';
import { ROOT } from '../../scripts/schema/sources.ts';
import { spawnServe, temporaryFolder } from '../support/index.ts';
import { PATIENT_WASM_ENV } from '../support/wasm.ts';

/** The commits that people upgrade from, one for each format. */
export const RELEASES = ['c1242d2'];

const buildIn = (folder, name) => ({
  name,
  folder,
  command: [process.execPath, join(folder, 'dist/cli/main.js')],
});

export const today = buildIn(ROOT, 'today');

export const released = async (commit) => buildIn(await releasedBuild(commit), commit);

/** An instance of the build, as a process of its own, with that build's own migrations. */
export function serve({ command }, env) {
  return spawnServe({ ...env, LEASEHOLD_MIGRATIONS: undefined }, { command });
}

/**
 * The build that a developer gets by making these edits, `[path, pattern, replacement]`, to today's sources,
 * running `npm run db:generate`, and compiling. It throws the compiler's errors.
 */
export async function changedBuild(edits) {
  const folder = temporaryFolder();
  for (const name of ['src', 'drizzle', 'scripts', 'package.json', 'tsconfig.json']) {
    cpSync(join(ROOT, name), join(folder, name), { recursive: true });
  }
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  for (const [path, pattern, replacement] of edits) {
    const before = readFileSync(join(folder, path), 'utf8');
    const after = before.replace(pattern, replacement);
    if (after === before) throw new Error(`Cannot make the change: ${path} has no ${pattern}`);
    writeFileSync(join(folder, path), after);
  }

  const run = (...args) =>
    promisify(execFile)('npm', args, { cwd: folder, env: { ...process.env, ...PATIENT_WASM_ENV } }).catch(
      ({ stdout, stderr }) => {
        throw new Error(stdout + stderr);
      },
    );
  await run('run', '--silent', 'db:generate');
  await run('run', '--silent', 'build', '--', '--no-dashboard');

  const known = readdirSync(join(ROOT, 'drizzle'));
  const newMigrations = readdirSync(join(folder, 'drizzle'))
    .filter((name) => !known.includes(name))
    .map((name) => readFileSync(join(folder, 'drizzle', name), 'utf8'));
  return { ...buildIn(folder, 'changed'), newMigrations };
}
