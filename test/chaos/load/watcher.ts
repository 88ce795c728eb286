import { setTimeout as pause } from 'node:timers/promises';

/** Records when a queue's jobs are collected. A list is only the hint: a 404 for the job's id is the proof. */
export async function startWatcher(queue, { connect, observer, ended }) {
  const client = connect({ name: 'watcher' });
  const watched = new Set();
  for (; !ended(); await pause(400)) {
    const { jobs } = await observer.ask('GET', `/v1/jobs?queue=${queue.name}&limit=1000`);
    const listed = new Set(jobs.map(({ id }) => id));
    for (const id of listed) watched.add(id);
    const missing = [...watched].filter((id) => !listed.has(id));
    await Promise.all(
      missing.map(async (id) => {
        if ((await client.once(queue.name, `/v1/jobs/${id}`)).status === 404) watched.delete(id);
      }),
    );
  }
}
