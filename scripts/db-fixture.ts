// Records a database in this version's format, with jobs in every state, for later migrations to open.
// Run it for each release. It needs PostgreSQL's server programs.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { readConfig } from '../src/cli/config.ts';
import { startService } from '../src/cli/service.ts';
import { MIGRATIONS_FOLDER } from '../src/db/migrations/files.ts';
import { EMBEDDED_FORMAT } from '../test/db/embedded-format.ts';
import { apiAt } from '../test/support/api.ts';
import { startCluster } from '../test/support/cluster.ts';
import { fillEveryState, readEverything } from '../test/support/every-state.ts';
import { isStale } from './schema/generate.ts';
import { ROOT } from './schema/sources.ts';

if (await isStale(MIGRATIONS_FOLDER)) throw new Error('Run `npm run db:generate` first.');
const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const folder = join(ROOT, 'test', 'db', 'fixtures');

/** Plain statements that any version runs: no psql commands, and no settings that would outlive them. */
function portable(dump: string): string {
  const body = dump.replace(
    /^(\\|SET \w+ = |SELECT pg_catalog\.set_config|--$|-- (Name:|Data for|Dumped|PostgreSQL)).*\n/gm,
    '',
  );
  return `set local check_function_bodies = off;${body.replace(/\n{3,}/g, '\n\n').trimEnd()}\n`;
}

async function fill(databaseUrl: string): Promise<object> {
  const service = await startService(readConfig({ databaseUrl, port: '0', logLevel: 'warn' }, {}));
  try {
    const api = apiAt(service.url);
    const { running } = await fillEveryState(api);
    await service.maintenance.catchUp();
    return { madeAt: new Date().toISOString(), running, stored: await readEverything(api) };
  } finally {
    await service.close();
  }
}

async function embeddedFormat(): Promise<unknown> {
  const pglite = await PGlite.create();
  const { rows } = await pglite.query(EMBEDDED_FORMAT);
  await pglite.close();
  return rows[0];
}

const cluster = await startCluster();
try {
  const facts = { ...(await fill(cluster.url)), embedded: await embeddedFormat() };
  const { stdout } = await cluster.run(
    'pg_dump',
    '--schema=leasehold',
    '--inserts',
    '--no-owner',
    cluster.url,
  );
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${version}.sql`), portable(stdout));
  writeFileSync(join(folder, `${version}.json`), `${JSON.stringify(facts, null, 2)}\n`);
  console.log(`Wrote test/db/fixtures/${version}.sql and .json.`);
} finally {
  await cluster.remove();
}
