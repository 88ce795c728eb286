import type { Table } from '../cases/case.ts';
import type { Sql } from '../harness/database.ts';
import type { Lab } from '../harness/lab.ts';
import { storageOf } from '../harness/observe.ts';
import { queryOnce } from '../harness/postgres.ts';
import { startService } from '../harness/service.ts';
import { churn } from '../load/traffic.ts';
import { percentile } from '../statistics.ts';
import { during } from '../time.ts';

/** Every storage setting of a table or of its TOAST table, with the statement that undoes it. */
const SETTINGS = `
  select option_name as name, format('alter table %s reset (%s%s)', t.oid::regclass,
    case when part.oid <> t.oid then 'toast.' end, option_name) as undo
  from pg_class t join pg_class part on part.oid in (t.oid, t.reltoastrelid), pg_options_to_table(part.reloptions)
  where t.relnamespace = 'leasehold'::regnamespace and t.relkind = 'r' order by 1`;

const settingsOf = (sql: Sql): Promise<{ name: string; undo: string }[]> => sql.rows(SETTINGS);

/** Autovacuum looks once a minute by default, which a run of seconds would never see. */
async function hurryAutovacuum({ postgres }: Lab): Promise<AsyncDisposable> {
  async function alter(change: string): Promise<void> {
    await queryOnce(postgres.url, `alter system ${change}`);
    await queryOnce(postgres.url, 'select pg_reload_conf()');
  }
  await alter('set autovacuum_naptime = 1');
  return { [Symbol.asyncDispose]: () => alter('reset autovacuum_naptime') };
}

export async function ablateStorage(lab: Lab): Promise<Table> {
  await using _hurry = await hurryAutovacuum(lab);
  const names = new Set<string>();

  async function trial(label: string, undone: (name: string) => boolean): Promise<(string | number)[]> {
    await using service = await startService(lab, async (sql) => {
      for (const { name, undo } of await settingsOf(sql)) {
        names.add(name);
        if (undone(name)) await sql.rows(undo);
      }
    });
    let claimMs: number[] = [];
    const rate = await lab.measure(`reset: ${label}`, async () => {
      const result = await churn(service.api, during(lab.seconds(7)), undefined, 1);
      claimMs = result.claimMs;
      return result.rate;
    });
    const { tables, indexes, toast, deadRows, vacuums } = await storageOf(service.sql);
    return [label, rate, percentile(claimMs, 0.99), vacuums, deadRows, tables + indexes + toast];
  }

  const rows = [await trial('none', () => false)];
  for (const setting of names) rows.push(await trial(setting, (name) => name === setting));
  rows.push(await trial('all', () => true), await trial('none, again', () => false));
  return {
    title: 'Without each storage setting',
    columns: ['Reset', 'Jobs/s', 'Claim p99, ms', 'Vacuums', 'Dead rows at the end', 'Size, MB'],
    rows,
  };
}
