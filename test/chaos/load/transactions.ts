// An application that enqueues from SQL, and keeps its transactions open for seconds.
import pg from 'pg';

export const APPLICATION = 'chaos-application';
/** More callers for each instance than it has connections. */
const CROWD = 90;

/** The connection was lost, or the server is going or coming. */
const isOutage = ({ severity, code }) => severity === undefined || /^(08|57P)/.test(code);

/**
 * Enqueues the jobs in one transaction, calls `meanwhile`, and seconds later commits or rolls back. It is recorded
 * as a call to `sql`, whose outcome has `committing`, the time of the commit's sending, if it came to that.
 */
async function transact(queue, jobs, { rig, client, random, linger }, meanwhile = () => {}) {
  const answered = client.record(queue.name, 'sql', { jobs });
  const connection = new pg.Client({ connectionString: rig.database.url, application_name: APPLICATION });
  connection.on('error', () => {});
  let committing: number | undefined;
  try {
    await connection.connect();
    await connection.query('begin');
    const answers = [];
    for (const { queue: name, payload, ...options } of jobs) {
      const values = [name, payload, JSON.stringify(options)];
      const { rows } = await connection.query(
        'select leasehold.enqueue($1::text, $2::text, $3::text) as id',
        values,
      );
      answers.push(rows[0]);
    }
    meanwhile();
    await linger(random.between(5000, 7000));
    if (random.chance(0.6)) committing = Date.now();
    await connection.query(committing ? 'commit' : 'rollback');
    answered({ committing, status: 200, answer: { jobs: answers } });
  } catch (error) {
    const refusal = { status: 400, answer: { code: error.code, detail: error.message } };
    answered({ committing, ...(isOutage(error) ? { error: error.message } : refusal) });
  } finally {
    await connection.end();
  }
}

/** A transaction holds a key of each kind, a job that it replaces, and a dependency. HTTP callers want the same. */
export function contend(queue, tools) {
  const { connect, enqueueAll, newJob, random } = tools;
  // Patient, and apart from the producer's client, which would shun every instance that keeps these waiting.
  const crowd = connect({ name: 'crowd', timeoutMs: 12_000 });
  const send = (fields) => crowd.insist(queue.name, '/v1/jobs/bulk', { jobs: [newJob(queue, fields)] });
  let rounds = 0;
  return async () => {
    const once = { idempotencyKey: `once-${++rounds}` };
    const kept = { uniqueKey: `kept-${rounds}` };
    const replaced = () => ({
      uniqueKey: 'replaced',
      onDuplicate: 'replace',
      type: `type-${random.between(1, 9)}`,
    });
    const [dependency] = await enqueueAll(queue, [newJob(queue), newJob(queue, replaced())]);
    if (!dependency) return;
    const held = [{}, once, kept, replaced(), { dependsOn: [dependency.id] }];
    const wanted = [once, once, replaced(), replaced(), ...Array(rounds % 2 ? CROWD : 2).fill(kept)];
    let contending = [];
    await transact(
      queue,
      held.map((fields) => newJob(queue, fields)),
      tools,
      () => {
        contending = wanted.map(send);
      },
    );
    await Promise.all(contending);
  };
}

/** Each transaction holds a group's row, while attempts of that group fail and expire. */
export async function changeVersions(queue, tools) {
  const { newJob, linger, stopped } = tools;
  for (let version = 1; !stopped(); await linger(3000)) {
    await transact(queue, [newJob(queue, { groupVersion: `version-${version++}` })], tools);
  }
}

/** Each transaction names a dependency, whose retention passes before the commit. */
export async function dependLate(queue, tools) {
  const { enqueueAll, newJob, linger, stopped } = tools;
  for (; !stopped(); await linger(3000)) {
    const [dependency] = await enqueueAll(queue, [newJob(queue, { plan: 'plain' })]);
    if (!dependency) continue;
    await transact(queue, [newJob(queue, { dependsOn: [dependency.id], plan: 'plain' })], tools);
  }
}
