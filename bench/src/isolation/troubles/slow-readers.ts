// Troubles in which callers ask for the largest answer there is, and take it slowly.
import { setMaxListeners } from 'node:events';
import { request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '../../../../src/contract/limits.ts';
import { atMost } from '../../cases/case.ts';
import { peakResidentMegabytes, residentMegabytes } from '../../harness/usage.ts';
import type { Api } from '../../load/api.ts';
import { formatNumber } from '../../report/format.ts';
import { during } from '../../time.ts';
import { Answers, CUT_OFF, PAUSE_AFTER_REFUSAL_MS } from '../callers.ts';
import { type Scene, type Trouble, verify } from '../trouble.ts';

const QUEUE = 'trouble';
const READERS = 500;
const TARGET_MEGABYTES = 512;
/** Here the readers hang up. A service that keeps every answer would go on to take 16 GB. */
const CEILING_MEGABYTES = 2000;
/** After each piece of up to 64 KiB, so that a whole answer would take minutes. */
const PAUSE_MS = 250;
const JOBS_PER_ANSWER = LIMITS.answerBytes / LIMITS.payloadBytes;

interface Question {
  method: string;
  path: string;
  body?: object;
}

class SlowReaders implements Disposable {
  readonly answers = new Answers();
  largestBytes = 0;
  count = 0;
  readonly #hangUp = new AbortController();
  readonly #api: Api;
  readonly #question: Question;

  constructor(api: Api, question: Question) {
    this.#api = api;
    this.#question = question;
    setMaxListeners(0, this.#hangUp.signal);
  }

  /** One more, who asks again after every answer. */
  async add(): Promise<void> {
    this.count++;
    while (!this.#hangUp.signal.aborted) {
      await this.#read();
      await sleep(PAUSE_AFTER_REFUSAL_MS);
    }
  }

  [Symbol.dispose](): void {
    this.#hangUp.abort();
  }

  #read(): Promise<void> {
    const { method, path, body } = this.#question;
    const { signal } = this.#hangUp;
    const headers = { authorization: `Bearer ${this.#api.key}` };
    let answered = false;
    this.answers.sent++;
    return new Promise((resolve) => {
      const call = request(this.#api.url + path, { method, headers, signal, agent: false }, (response) => {
        answered = true;
        this.answers.note(response.statusCode ?? CUT_OFF);
        this.largestBytes = Math.max(this.largestBytes, Number(response.headers['content-length'] ?? 0));
        response.on('data', () => {
          response.pause();
          setTimeout(() => response.resume(), PAUSE_MS);
        });
      });
      call.on('error', () => answered || signal.aborted || this.answers.note(CUT_OFF));
      call.on('close', resolve);
      call.end(body && JSON.stringify(body));
    });
  }
}

/** From SQL, so that the service's peak of memory owes nothing to the enqueues. */
async function storeLargest({ sql }: Scene, count: number): Promise<void> {
  const options = { maxAttempts: LIMITS.maxAttempts, retry: { strategy: 'fixed', baseSeconds: 0 } };
  await sql.rows(
    `select leasehold.enqueue($1::text, '"' || repeat('x', $2) || '"', $3::text) from generate_series(1, $4)`,
    [QUEUE, LIMITS.payloadBytes - 2, JSON.stringify(options), count],
  );
}

function slowReaders(what: string, question: Question, answersInStock: number): Trouble {
  return {
    title: `${READERS} slow readers of ${what}`,
    async make(scene) {
      const { lab, api, pid, seconds, measured } = scene;
      await storeLargest(scene, JOBS_PER_ANSWER * lab.count(answersInStock));
      const before = residentMegabytes(pid);
      const wanted = lab.count(READERS);
      const withinCeiling = (): boolean => peakResidentMegabytes(pid) < CEILING_MEGABYTES;

      const { answers, largestBytes, count } = await measured(async () => {
        using readers = new SlowReaders(api, question);
        // Twice as long as other troubles, since memory fills only as fast as the answers are made.
        const running = during(2 * seconds);
        const patient = during(60);
        const underWay = (): boolean =>
          readers.count === wanted && readers.largestBytes > LIMITS.payloadBytes;
        while (withinCeiling() && (running() || (!underWay() && patient()))) {
          // They arrive over a second, in steps that fit the listening socket's backlog.
          for (let step = 0; step < 10 && readers.count < wanted; step++) void readers.add();
          await sleep(20);
        }
        return readers;
      });
      answers.verifyOnly(200, 503, CUT_OFF);
      // The memory can fill before the first answer is sent.
      verify(
        largestBytes > LIMITS.payloadBytes || !withinCeiling(),
        `no answer held a payload, in ${answers}`,
      );

      const cutShort = withinCeiling()
        ? ''
        : `; the readers hung up at ${formatNumber(CEILING_MEGABYTES)} MB`;
      const peak = {
        name: 'peak resident memory',
        value: peakResidentMegabytes(pid),
        unit: 'MB',
        detail: `${formatNumber(before)} MB beforehand${cutShort}`,
      };
      return {
        evidence: `${count} readers made ${answers}; answers of up to ${formatNumber(largestBytes / 2 ** 20)} MiB`,
        figures: [atMost(TARGET_MEGABYTES, peak)],
      };
    },
  };
}

export const slowLists = slowReaders(
  'full job lists',
  { method: 'GET', path: `/v1/jobs?queue=${QUEUE}&full=true&limit=${LIMITS.pageSize}` },
  1,
);

/** The leases run out after a second, so the same jobs serve one reader after another. */
export const slowClaims = slowReaders(
  'claims',
  {
    method: 'POST',
    path: '/v1/claim',
    body: { queues: [QUEUE], maxJobs: LIMITS.jobsPerClaim, leaseSeconds: 1, waitSeconds: 30 },
  },
  10,
);
