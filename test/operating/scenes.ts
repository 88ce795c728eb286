import pg from 'pg';
import { cleanUp } from '../support/index.ts';

/** Follows `nextCursor` to the end, and gives every page. `path` may have a query already. */
export async function pagesOf(api, path) {
  const pages = [await api.get(path)];
  const joint = path.includes('?') ? '&' : '?';
  while (pages.at(-1).nextCursor !== null)
    pages.push(await api.get(`${path}${joint}cursor=${pages.at(-1).nextCursor}`));
  return pages;
}

export const idsOf = (jobs) => jobs.map(({ id }) => id);

/** Enqueues the jobs in a queue that has no other ready job, and ends each for good with `end`. */
export async function finishAll(api, queue, jobs, end = api.complete) {
  const ids = await api.enqueueAll(
    queue,
    jobs.map((job) => ({ maxAttempts: 1, ...job })),
  );
  const claimed = await api.claim(queue, { maxJobs: jobs.length });
  await Promise.all(claimed.map((job) => end(job)));
  return ids;
}

export const failAll = (api, queue, jobs, code = undefined) =>
  finishAll(api, queue, jobs, (job) => api.fail(job, { error: { message: `Job ${job.id} broke`, code } }));

export const copies = (count, job = {}) => Array.from({ length: count }, () => job);

export const statusOf = async (api, id) => (await api.send('GET', `/v1/jobs/${id}`)).status;

/** Another client, in a transaction that has taken its snapshot. It ends with the test. */
export async function openSnapshot(database, isolation = 'repeatable read') {
  const client = new pg.Client(database.url);
  await client.connect();
  cleanUp(() => client.end());
  await client.query(`begin isolation level ${isolation}; select 1`);
  return client;
}
