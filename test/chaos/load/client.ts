import { setTimeout as pause } from 'node:timers/promises';
import { Pool } from 'undici';
import { isUnknown } from '../history.ts';
import { decode, encode } from './verbatim.ts';

const SHUN_MS = 500;

/** Calls the least busy instance, but not one that has just failed. `record` is from `recorder`. */
export function openClient({ urls, key, random, record, timeoutMs = 3000 }) {
  const instances = urls.map((url) => ({ url, pool: new Pool(url), busy: 0, shunnedUntil: 0 }));
  const headers = { authorization: `Bearer ${key}` };
  let closed = false;

  function choose() {
    const healthy = instances.filter(({ shunnedUntil }) => shunnedUntil <= Date.now());
    return random.shuffled(healthy.length > 0 ? healthy : instances).sort((a, b) => a.busy - b.busy)[0];
  }

  async function exchange(method, path, body) {
    const instance = choose();
    const { pool } = instance;
    instance.busy++;
    const outcome = await pool
      .request({ method, path, headers, body: body && encode(body), signal: AbortSignal.timeout(timeoutMs) })
      .then(async (response) => ({ status: response.statusCode, text: await response.body.text() }))
      .catch((error) => ({ error: error.message }));
    instance.busy--;
    if (isUnknown(outcome)) instance.shunnedUntil = Date.now() + SHUN_MS;
    if (outcome.status) return { status: outcome.status, answer: decode(outcome.text) };

    // Its other connections may be half-open too, and each would cost a timeout.
    if (instance.pool === pool && !closed) {
      instance.pool = new Pool(instance.url);
      void pool.close();
    }
    return outcome;
  }

  async function repeat(attempt, patienceMs = Number.POSITIVE_INFINITY) {
    const deadline = Date.now() + patienceMs;
    for (;;) {
      const outcome = await attempt();
      if (!isUnknown(outcome) || closed || Date.now() > deadline) return outcome;
      await pause(random.between(20, 200));
    }
  }

  /** A call without a body is a GET. */
  async function once(queue, path, body = undefined) {
    const answered = record(queue, path, body);
    const outcome = await exchange(body ? 'POST' : 'GET', path, body);
    answered(outcome);
    return outcome;
  }

  return {
    once,
    record,
    /** Repeats the call until its outcome is known. */
    insist: (queue, path, body) => repeat(() => once(queue, path, body)),
    /** For setting up and looking on, which are no part of the history. */
    async ask(method, path, body = undefined) {
      const outcome = await repeat(() => exchange(method, path, body), 60_000);
      if (outcome.status !== 200) throw new Error(`${method} ${path} gave ${JSON.stringify(outcome)}`);
      return outcome.answer;
    },
    close() {
      closed = true;
      return Promise.all(instances.map(({ pool }) => pool.destroy()));
    },
  };
}
