import { type DatabaseSettings, describeDatabase, openMigrated } from '../db/open.ts';

export async function migrate(settings: DatabaseSettings): Promise<void> {
  const { db, applied, installed } = await openMigrated(settings, console.error);
  await db.close();
  const changes = installed ? [...applied, `the functions of build ${installed}`] : applied;
  const done = changes.length === 0 ? 'Nothing to apply' : `Applied ${changes.join(', ')}`;
  console.log(`${done}: ${describeDatabase(settings)} is up to date.`);
}
