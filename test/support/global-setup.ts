import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { currentMigrations } from '../../scripts/schema/current.ts';
import { dropFirstReleaseFunctions } from '../../scripts/schema/first-release.ts';
import { assertSignaturesCurrent } from '../../scripts/schema/signatures.ts';
import { openMigrated } from '../../src/db/open.ts';
import { findPostgres, startCluster } from './cluster.ts';
import { urlWith } from './ports.ts';
import { dropDatabase, sqlOnce } from './server.ts';
import { PATIENT_WASM } from './wasm.ts';

/** Chooses the run's database, and migrates the template that every test database is a copy of. */
export default async function setUp(project) {
  const migrations = currentMigrations();
  const wanted = process.env.TEST_DATABASE_URL;
  const embedded = wanted === 'embedded' || (!wanted && !findPostgres());
  const { facts, fill, tearDown } = embedded ? embeddedRun() : await postgresRun(wanted);
  try {
    const { db } = await openMigrated({
      ...(await fill()),
      migrations,
      poolSize: 1,
      databaseTimeoutSeconds: 60,
    });
    try {
      await assertSignaturesCurrent(db);
      await dropFirstReleaseFunctions(db);
    } finally {
      await db.close();
    }
  } catch (error) {
    await tearDown();
    throw error;
  }
  project.provide('run', { ...facts, migrations });
  return tearDown;
}

function embeddedRun() {
  console.log(
    'Running on the embedded database. Tests that need PostgreSQL are skipped, and listed at the end.',
  );
  setFlagsFromString(PATIENT_WASM);
  const template = mkdtempSync(join(tmpdir(), 'leasehold-test-'));
  return {
    facts: { template },
    fill: async () => ({ dataDir: template }),
    tearDown: async () => rmSync(template, { recursive: true, force: true }),
  };
}

async function postgresRun(givenUrl) {
  const cluster = givenUrl ? undefined : await startCluster({ settings: { full_page_writes: 'off' } });
  const serverUrl = givenUrl || cluster.url;
  const template = `leasehold_test_${randomBytes(4).toString('hex')}`;
  return {
    facts: { template, serverUrl, poolerHost: process.env.TEST_POOLER_HOST },
    async fill() {
      await sqlOnce(serverUrl, `create database ${template}`);
      return { databaseUrl: urlWith(serverUrl, { pathname: template }) };
    },
    async tearDown() {
      if (cluster) return cluster.remove();
      const left = await sqlOnce(serverUrl, 'select datname from pg_database where datname ^@ $1', [
        template,
      ]);
      for (const { datname } of left) await dropDatabase(serverUrl, datname);
    },
  };
}
