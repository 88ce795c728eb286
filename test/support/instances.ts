import { pino } from 'pino';
import { readConfig } from '../../src/cli/config.ts';
import { startService } from '../../src/cli/service.ts';
import { thisBuild } from '../../src/db/functions/build.ts';
import { checkIn } from '../../src/db/functions/install.ts';
import { apiAt } from './api.ts';
import { cleanUp } from './cleanup.ts';
import { createDatabase } from './database.ts';
import { onPostgres, run } from './run.ts';

/**
 * Starts the service in this process, on a free port. `settings` are those of src/cli/config.ts. With
 * `steered`, maintenance runs only in `maintenance.catchUp()` and when the clock is moved.
 */
export async function startInstance(database, { steered = false, ...settings } = {}) {
  const defaults = { port: 0, databaseUrl: database.serviceUrl, migrations: run.migrations };
  const config = { ...readConfig({}, {}), ...defaults, ...settings };
  const logs = [];
  const log = pino({ level: config.logLevel }, { write: (line) => keep(logs, line) });
  // A service that is handed its database does not check in, and the template's check-in may be minutes old.
  if (!onPostgres) await checkIn(database.db, thisBuild());
  const service = await startService(config, { log, ...(onPostgres ? {} : sharedEmbedded(database)) });
  if (steered) await service.maintenance.stop();

  const instance = {
    ...service,
    steered,
    api: apiAt(service.url, config.adminKey),
    /** Every line so far, parsed. */
    logs,
    async close() {
      database.services.delete(instance);
      await service.close();
    },
  };
  database.services.add(instance);
  cleanUp(instance.close);
  return instance;
}

/** A new database with instances on it. The first instance's fields are at hand beside the database's. */
export async function startStack({ instances: count = 1, invariants = true, ...settings } = {}) {
  const database = await createDatabase({ invariants });
  const instances = [];
  while (instances.length < count) instances.push(await startInstance(database, settings));
  const { db, sql, clock } = database;
  return { ...instances[0], instances, database, db, sql, clock };
}

function keep(logs, line) {
  const entry = JSON.parse(line);
  logs.push(entry);
  if (entry.level >= pino.levels.values.error) console.error(line);
}

/** One process holds an embedded database, so its instances share the connection and wake each other directly. */
function sharedEmbedded(database) {
  const subscribers = [];
  const wake = () => {
    for (const subscriber of subscribers) subscriber();
  };
  const notifications = {
    listening: true,
    wake,
    subscribe: (subscriber) => subscribers.push(subscriber),
    announce() {
      for (const other of database.services)
        if (other.notifications !== notifications) other.notifications.wake();
    },
    close: async () => {},
  };
  return { db: { ...database.db, close: async () => {} }, notifications };
}
