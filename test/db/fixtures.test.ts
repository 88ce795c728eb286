import { describe, expect, test } from 'vitest';
import { thisBuild } from '../../src/db/functions/build.ts';
import { checkIn } from '../../src/db/functions/install.ts';
import { readMigrations } from '../../src/db/migrations/files.ts';
import { migrate } from '../../src/db/migrations/migrate.ts';
import { finishEverything, readEverything, stillToRun } from '../support/every-state.ts';
import { createDatabase, run, startInstance } from '../support/index.ts';
import { FIXTURES } from './fixtures.ts';

describe.each(FIXTURES)('a database of version $version', ({ dump, madeAt, running, stored }) => {
  test('opens whole, and its unfinished jobs run', async () => {
    const states = new Set(stored.jobs.map(({ state }) => state));
    expect(states).toEqual(
      new Set(['scheduled', 'waiting', 'ready', 'running', 'completed', 'failed', 'cancelled']),
    );
    const database = await createDatabase({ empty: true, invariants: true });
    await database.db.query({ label: 'test', text: dump });
    await migrate(database.db, readMigrations(run.migrations));
    await checkIn(database.db, thisBuild());
    await database.clock.set(madeAt, { outage: true });

    const { api } = await startInstance(database);
    expect(await readEverything(api)).toMatchObject(stored);
    expect((await api.send('GET', '/v1/jobs?full=true')).text).toContain(
      '{"id":9007199254740993,"text":"\\u0000é"}',
    );
    expect(await api.post('/v1/queues/plain/jobs', { idempotencyKey: 'once' })).toMatchObject({
      duplicate: true,
    });
    await api.heartbeat(running);

    await database.clock.advance(7200);
    expect(await finishEverything(api)).toEqual(stillToRun(stored.jobs));
  });
});
