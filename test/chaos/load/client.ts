import { setTimeout as pause } from 'node:timers/promises';
import { Agent, request } from 'undici';
import { isUnknown } from '../history.ts';
import { decode, encode } from './verbatim.ts';

const SHUN_MS = 500;

/** Calls a random instance, avoiding for a moment one that has just failed. `record` is from `recorder`. */
export function openClient({ urls, random, record, timeoutMs = 3000 }) {
  const dispatcher = new Agent();
  const shunnedUntil = new Map();
  let closed = false;

  async function exchange(method, path, body) {
    const healthy = urls.filter((url) => !(shunnedUntil.get(url) > Date.now()));
    const url = random.pick(healthy.length > 0 ? healthy : urls);
    const signal = AbortSignal.timeout(timeoutMs);
    const outcome = await request(url + path, { method, body: body && encode(body), dispatcher, signal })
      .then(async (response) => ({ status: response.statusCode, answer: decode(await response.body.text()) }))
      .catch((error) => ({ error: error.message }));
    if (isUnknown(outcome)) shunnedUntil.set(url, Date.now() + SHUN_MS);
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

  async function once(queue, path, body) {
    const answered = record(queue, path, body);
    const outcome = await exchange('POST', path, body);
    answered(outcome);
    return outcome;
  }

  return {
    once,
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
      return dispatcher.destroy();
    },
  };
}
