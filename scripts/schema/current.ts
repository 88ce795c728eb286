import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readMigrations } from '../../src/db/migrations/files.ts';
import { ROOT, readSource, tableFiles } from './sources.ts';

/**
 * A folder of migrations that matches the tables as they are now, so that tests and `npm run dev` need
 * no `db:generate` first. It is a copy of drizzle/ when that is current.
 */
export function currentMigrations(): string {
  const committed = readMigrations().map(({ text }) => text);
  const inputs = [...tableFiles().map(readSource), ...committed];
  const key = createHash('sha256').update(inputs.join('\0')).digest('hex').slice(0, 12);
  const folder = join(ROOT, 'node_modules', '.cache', 'leasehold', key);
  if (!existsSync(folder)) {
    const command = ['--import', 'tsx', 'scripts/db-generate.ts', '--out', folder];
    execFileSync(process.execPath, command, { cwd: ROOT, stdio: ['ignore', 'ignore', 'inherit'] });
  }
  return folder;
}
