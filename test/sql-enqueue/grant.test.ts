import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { checkIn } from '../../src/db/functions/install.ts';
import { laterBuild } from '../support/builds.ts';
import { cleanUp, createDatabase, describePostgres, run } from '../support/index.ts';
import { connectApplication } from './application.ts';

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
const [GRANT, ...otherGrants] = read('docs/sql-enqueue.md').match(/^grant .*;$/gim);
const DENIED = { code: '42501' };

describePostgres("an application's role", async () => {
  const database = await createDatabase();
  const { sql } = database;

  async function connectAs(...grants) {
    const role = `${run.template}_app_${randomBytes(4).toString('hex')}`;
    await sql(`create role ${role}; grant ${role} to current_user`);
    cleanUp(() => sql(`drop owned by ${role} cascade; drop role ${role}`));
    for (const grant of grants) await sql(grant.replace('my_app', role));
    const app = await connectApplication(database);
    await app.sql(`set role ${role}`);
    return app;
  }

  it('cannot enqueue without the grant, in any form, even if it may read everything', async () => {
    const app = await connectAs('grant select on all tables in schema leasehold to my_app');
    for (const args of [`'q'`, `'q', '1'::json`, `'q', 1, '{}'::json`, `'q', '1', '{}'::jsonb`]) {
      await expect(app.sql(`select leasehold.enqueue(${args})`)).rejects.toMatchObject(DENIED);
    }
  });

  it('needs the one documented grant, which outlasts an upgrade', async () => {
    expect(otherGrants).toEqual([]);
    const app = await connectAs(GRANT);
    await checkIn(database.db, laterBuild());
    const first = await app.enqueue('granted', { uniqueKey: 'k', group: 'g', groupVersion: 'v' });
    await app.sql(
      `select leasehold.enqueue('granted', '{}'::jsonb, json_build_object('dependsOn', array['${first}']))`,
    );
    expect(await sql(`select from leasehold.jobs where queue = 'granted'`)).toHaveLength(2);
  });

  it('can use nothing else in the schema', async () => {
    const app = await connectAs(GRANT);
    const { rows } = await app.sql(`
      select proname::text as name from pg_proc
      where pronamespace = 'leasehold'::regnamespace and has_function_privilege(oid, 'execute')
      union select relname from pg_class where relnamespace = 'leasehold'::regnamespace and case relkind
        when 'S' then has_sequence_privilege(oid, 'usage, select, update')
        else has_table_privilege(oid, 'select, insert, update, delete, truncate, references, trigger') end
      union select 'create' where has_schema_privilege('leasehold', 'create')`);
    expect(rows).toEqual([{ name: 'enqueue' }]);
    await expect(app.sql('select from leasehold.jobs')).rejects.toMatchObject(DENIED);
  });

  it("is not affected by the application's own objects of the same names", async () => {
    const app = await connectAs(GRANT);
    await app.sql(`
      create domain pg_temp.jsonb as integer; create temp table jobs (id int); set search_path = pg_temp, public`);
    const id = await app.enqueue('shadowed', { priority: 3 });
    expect(await sql('select priority from leasehold.jobs where id = $1', [id])).toEqual([{ priority: 3 }]);
  });

  it("runs no other function with the service's rights", async () => {
    const definers = await sql(`select oid::regprocedure::text as name, proconfig[1] as path from pg_proc
      where pronamespace = 'leasehold'::regnamespace and prosecdef`);
    expect(definers).toEqual([
      { name: 'leasehold.enqueue(text,text,text)', path: 'search_path=pg_catalog, pg_temp' },
    ]);
  });
});
