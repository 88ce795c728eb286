// Troubles in which somebody takes a lock and does not go on.
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import type { Sql } from '../../harness/database.ts';
import { isFrozen } from '../../harness/usage.ts';
import { now, sleepUntil, until } from '../../time.ts';
import { BYSTANDERS_QUEUE } from '../bystander.ts';
import { keepCalling } from '../callers.ts';
import { type Trouble, verify } from '../trouble.ts';

const QUEUE = 'trouble';

interface OpenEnqueue extends AsyncDisposable {
  id: string;
  commit(): Promise<unknown>;
}

/** An application's transaction that has enqueued a job. */
async function enqueueAndStayOpen(sql: Sql, options: object): Promise<OpenEnqueue> {
  const client = new pg.Client(sql.url);
  // If the connection is lost, the commit rejects.
  client.on('error', () => {});
  await client.connect();
  await client.query('begin');
  const text = `select leasehold.enqueue($1::text, '{}'::text, $2::text) as id`;
  const { rows } = await client.query(text, [QUEUE, JSON.stringify(options)]);
  return { id: rows[0].id, commit: () => client.query('commit'), [Symbol.asyncDispose]: () => client.end() };
}

export const openVersion: Trouble = {
  title: 'an open transaction with a new groupVersion',
  async make({ api, sql, seconds, measured }) {
    const group = 'tenant';
    await api.configure(QUEUE, { groupBackoff: { strategy: 'exponential' } });
    // The override gives the group a row, which is what the transaction locks.
    await api.call('PATCH', `/v1/queues/${QUEUE}/group?name=${group}`, { weight: 2 });
    const { id } = await api.enqueue(QUEUE, { group, groupVersion: 'old' });
    const [lease] = (await api.claim({ queues: [QUEUE], leaseSeconds: 1 })).jobs;
    verify(lease?.id === id, 'the job was not leased');
    await using transaction = await enqueueAndStayOpen(sql, { group, groupVersion: 'new' });
    const job = (): Promise<{ leaseExpiresAt: string; errors: { code: string }[] }> =>
      api.call('GET', `/v1/jobs/${id}`);
    const expiry = Date.parse((await job()).leaseExpiresAt);
    verify(expiry > now(), 'the lease ran out before the transaction was open');

    await sleepUntil(expiry);
    await measured(() => sleep(1000 * seconds));
    await transaction.commit();
    const version = `select count(*) from leasehold.groups where queue = $1 and version = 'new'`;
    const changed = async (): Promise<boolean> => (await sql.number(version, [QUEUE])) === 1;
    await until("the group's new version", changed, { seconds: 30 });
    const expired = async (): Promise<boolean> => (await job()).errors[0]?.code === 'lease_expired';
    await until("the group's lease to be reclaimed", expired, { seconds: 30 });
    return {
      evidence: "The group's lease ran out while the transaction was open; its commit set the version",
    };
  },
};

export const heldKey: Trouble = {
  title: '200 callers of a uniqueKey that a transaction holds',
  async make({ api, sql, seconds, measured }) {
    const job = { uniqueKey: 'held' };
    const path = `/v1/queues/${QUEUE}/jobs`;
    await using transaction = await enqueueAndStayOpen(sql, job);
    const answers = await measured(async () => {
      using callers = keepCalling(api, { callers: 200, path, bodies: [job] });
      await sleep(1000 * seconds);
      return callers;
    });
    answers.verifyOnly(503);
    await transaction.commit();
    const isDuplicate = async (): Promise<boolean> => {
      const { status, body } = await api.send('POST', path, JSON.stringify(job));
      return status === 200 && JSON.parse(body).id === transaction.id;
    };
    await until("the key to lead to the transaction's job", isDuplicate, { seconds: 60, everyMs: 250 });
    return { evidence: `${answers}; after the commit the key was a duplicate` };
  },
};

const FREEZE_MS = 2000;
const PATCHERS = 4;

export const frozenInstance: Trouble = {
  title: "an instance frozen amid PATCHes of the bystander's queue",
  async make({ api, startAnother, seconds, measured }) {
    await using other = await startAnother();
    const freezes = Math.ceil((1000 * seconds) / FREEZE_MS);
    // Several callers and several freezes, so that some PATCH is caught at every stage of its work.
    using answers = keepCalling(
      { url: other.url, key: api.key },
      {
        callers: PATCHERS,
        method: 'PATCH',
        path: `/v1/queues/${BYSTANDERS_QUEUE}`,
        bodies: [20, 21].map((maxAttempts) => ({ defaults: { maxAttempts } })),
      },
    );
    async function patchesFlow(): Promise<void> {
      const enough = answers.count(200) + 3 * PATCHERS;
      await until('PATCHes to succeed', async () => answers.count(200) >= enough, {
        seconds: 30,
        everyMs: 5,
      });
    }

    await patchesFlow();
    await measured(async () => {
      for (let freeze = 0; freeze < freezes; freeze++) {
        process.kill(other.pid, 'SIGSTOP');
        await sleep(FREEZE_MS);
        verify(isFrozen(other.pid), 'the instance was not frozen');
        verify(answers.sent > answers.ended, 'no PATCH was under way');
        process.kill(other.pid, 'SIGCONT');
        await patchesFlow();
      }
    });
    answers.verifyOnly(200, 503);
    return { evidence: `${freezes} × ${FREEZE_MS / 1000} s frozen, amid ${answers}` };
  },
};
