import { expect, test } from 'vitest';
import { describePostgres, freePort, startStack } from '../support/index.ts';
import { HANDLES } from './support/languages.ts';
import { INVOICE, order } from './support/producers.ts';

const PAIRS = Object.entries(HANDLES).flatMap(([kind, handles]) => handles.map((handle) => [kind, handle]));

describePostgres("an enqueue in the application's transaction", () => {
  test.each(PAIRS)('stands or falls with it, from %s through %s', async (kind, handle) => {
    const { api, sql, database } = await startStack({ steered: true });
    await sql('create table public.orders (id int generated always as identity)');
    // There is no service at this address: the job must go through the handle.
    const env = { LEASEHOLD_URL: `http://127.0.0.1:${await freePort()}` };
    const ask = (more) => order(kind, { do: 'transaction', databaseUrl: database.url, handle, ...more }, env);
    const note = `it's 100% $1 :name ? %s \\ "text"; --`;

    const [rolledBack, refused, committed] = await Promise.all([
      ask({ commit: false }),
      ask({ commit: false, options: { metadata: { large: 'x'.repeat(5000) } } }),
      ask({ commit: true, note, options: { metadata: { note } } }),
    ]);
    expect(rolledBack).toMatchObject({ id: expect.any(String) });
    expect(refused.error).toMatchObject({
      status: 413,
      code: 'too_large',
      message: expect.stringContaining('metadata'),
    });
    expect(await sql('select from public.orders')).toHaveLength(1);
    expect((await api.get('/v1/jobs?full=true')).jobs).toMatchObject([
      {
        id: committed.id,
        type: 'invoice',
        priority: 5,
        payload: { id: INVOICE.id, lines: INVOICE.lines, note },
        metadata: { team: 'billing', note },
      },
    ]);
  });
});
