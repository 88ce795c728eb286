import { randomBytes } from 'node:crypto';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { thisBuild } from '../../src/db/functions/build.ts';
import { openDatabase } from '../../src/db/open.ts';
import { cleanUp } from './cleanup.ts';
import { clockOf } from './clock.ts';
import { checkInvariants } from './invariants.ts';
import { urlWith } from './ports.ts';
import { onPostgres, run } from './run.ts';
import { dropDatabase, sqlOnce } from './server.ts';

/** A statement with the names under which this build's functions are installed. `sql` applies it by itself. */
export const own = (text) => thisBuild().rename(text);

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'leasehold-test-'));
  cleanUp(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/**
 * A database of the caller's own, migrated unless `empty`, and removed afterwards. A test that writes job
 * rows by hand passes `invariants: false`.
 */
export async function createDatabase({ empty = false, invariants = !empty } = {}) {
  const place = onPostgres ? await postgresCopy(empty) : embeddedCopy(empty);
  const db = await openDatabase({ ...place, poolSize: 10, databaseTimeoutSeconds: 60 });
  const sql = (text, values = []) => db.query({ label: 'test', text: own(text) }, values);
  const services = new Set();
  cleanUp(async () => {
    try {
      if (invariants) await checkInvariants(sql);
    } finally {
      await db.close();
    }
  });
  return {
    /** Always direct, for a test's own connections. Undefined on the embedded database. */
    url: place.databaseUrl,
    /** What instances connect to: the pooler, in a run that has one. */
    serviceUrl: run.poolerHost ? urlWith(place.databaseUrl, { host: run.poolerHost }) : place.databaseUrl,
    db,
    sql,
    services,
    clock: clockOf(db, services),
  };
}

async function postgresCopy(empty) {
  const name = `${run.template}_${randomBytes(4).toString('hex')}`;
  await sqlOnce(run.serverUrl, `create database ${name} template ${empty ? 'template0' : run.template}`);
  cleanUp(() => dropDatabase(run.serverUrl, name));
  return { databaseUrl: urlWith(run.serverUrl, { pathname: name }) };
}

function embeddedCopy(empty) {
  const dataDir = temporaryFolder();
  if (!empty) cpSync(run.template, dataDir, { recursive: true });
  return { dataDir };
}
