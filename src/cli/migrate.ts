import { type DatabaseSettings, describeDatabase, openMigrated } from '../db/open.ts';

export async function migrate(settings: DatabaseSettings): Promise<void> {
  const { db, applied } = await openMigrated(settings);
  await db.close();
  const done = applied.length === 0 ? 'Nothing to apply' : `Applied ${applied.join(', ')}`;
  console.log(`${done}: ${describeDatabase(settings)} is up to date.`);
}
