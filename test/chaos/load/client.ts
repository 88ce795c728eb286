import { setTimeout as pause } from 'node:timers/promises';
import { Pool } from 'undici';
import { isUnknown } from '../history.ts';
import { decode, encode } from './verbatim.ts';

export const SHUN_MS = 500;
export const THROWN_AWAY = 'The answer was thrown away';

/** A proxy's own error page is no answer. */
export function decoded({ text, status, error }) {
  if (status === undefined) return { error };
  return [502, 504].includes(status)
    ? { error: `A proxy answered ${status}` }
    : { status, answer: decode(text) };
}

/** Calls the least busy instance, but not one that has just failed. `record` is from `recorder`. */
export function openClient({ urls, key, random, record, timeoutMs = 3000 }) {
  const instances = urls.map((url) => ({ url, pool: new Pool(url), busy: 0, shunnedUntil: 0 }));
  let closed = false;

  function choose() {
    const healthy = instances.filter(({ shunnedUntil }) => shunnedUntil <= Date.now());
    return random.shuffled(healthy.length > 0 ? healthy : instances).sort((a, b) => a.busy - b.busy)[0];
  }

  /** Sends text, and gives `{ status, text }` or `{ error }`. */
  async function exchange(method, path, body, requestKey = undefined) {
    const headers = { authorization: `Bearer ${key}`, 'idempotency-key': requestKey };
    const instance = choose();
    const { pool } = instance;
    instance.busy++;
    const outcome = await pool
      .request({ method, path, headers, body, signal: AbortSignal.timeout(timeoutMs) })
      .then(async (response) => ({ status: response.statusCode, text: await response.body.text() }))
      .catch((error) => ({ error: error.message }));
    instance.busy--;
    if (isUnknown(outcome)) instance.shunnedUntil = Date.now() + SHUN_MS;
    if (outcome.status) return outcome;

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

  /** A call without a body is a GET. With `lose`, the answer is thrown away, as if the network had lost it. */
  async function once(queue, path, body = undefined, { requestKey = undefined, lose = false } = {}) {
    const answered = record(queue, path, body, requestKey);
    const reply = await exchange(body ? 'POST' : 'GET', path, body && encode(body), requestKey);
    const outcome = lose ? { error: THROWN_AWAY } : decoded(reply);
    answered(outcome);
    return outcome;
  }

  return {
    once,
    record,
    /** Repeats the call until its outcome is known. */
    insist: (queue, path, body, options = {}) => repeat(() => once(queue, path, body, options)),
    /** For the shipped client, whose requests then join the history of this queue. */
    transportFor:
      (queue) =>
      async ({ method, url, headers, body }) => {
        const [path, requestKey] = [new URL(url).pathname, headers['idempotency-key']];
        const answered = record(queue, path, decode(body), requestKey);
        const reply = await exchange(method, path, body, requestKey);
        answered(decoded(reply));
        if (!reply.status) throw new Error(reply.error);
        return { ...reply, retryAfter: null };
      },
    /** For setting up and looking on, which are no part of the history. */
    async ask(method, path, body = undefined) {
      const outcome = decoded(await repeat(() => exchange(method, path, body && encode(body)), 60_000));
      if (outcome.status !== 200) throw new Error(`${method} ${path} gave ${JSON.stringify(outcome)}`);
      return outcome.answer;
    },
    close() {
      closed = true;
      return Promise.all(instances.map(({ pool }) => pool.destroy()));
    },
  };
}
