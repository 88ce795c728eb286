// Runs `leasehold serve` from source, on the tables and .sql files as they are now.
import { basename, join } from 'node:path';
import { currentMigrations } from './schema/current.ts';

const migrations = currentMigrations();
process.env.LEASEHOLD_MIGRATIONS = migrations;
// A database cannot follow tables that are still changing, so each version gets a folder of its own.
process.env.LEASEHOLD_DATA_DIR ??= join('.leasehold', `dev-${basename(migrations)}`);
process.argv.splice(2, 0, 'serve');
await import('../src/cli/main.ts');
