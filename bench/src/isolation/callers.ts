import { setTimeout as sleep } from 'node:timers/promises';
import { Api } from '../load/api.ts';
import { formatNumber } from '../report/format.ts';
import { verify } from './trouble.ts';

/** What `Retry-After` asks for. */
export const PAUSE_AFTER_REFUSAL_MS = 1000;

/** A service may hang up on a request that it refuses before having read it. */
export const CUT_OFF = 'cut off';

type Ending = number | typeof CUT_OFF;

/** Counts a trouble's requests by how they ended. */
export class Answers {
  sent = 0;
  readonly #counts = new Map<Ending, number>();

  note(ending: Ending): void {
    this.#counts.set(ending, this.count(ending) + 1);
  }

  count(...endings: Ending[]): number {
    return endings.reduce<number>((total, ending) => total + (this.#counts.get(ending) ?? 0), 0);
  }

  get ended(): number {
    return this.count(...this.#counts.keys());
  }

  /** Any other status means that the request was wrong, and so troubled nobody. */
  verifyOnly(...endings: Ending[]): void {
    verify(this.count(...endings) === this.ended, `it had ${this}`);
  }

  toString(): string {
    const parts = [...this.#counts].map(([ending, count]) => `${formatNumber(count)} × ${ending}`).sort();
    if (this.sent > this.ended) parts.push(`${formatNumber(this.sent - this.ended)} unanswered`);
    return `${formatNumber(this.sent)} ${this.sent === 1 ? 'call' : 'calls'} (${parts.join(', ')})`;
  }
}

export interface Calling {
  callers: number;
  method?: string;
  path: string;
  /** Sent in turn. They are serialised once, so that the callers take little of the machine. */
  bodies: object[];
  pauseAfterRefusalMs?: number;
}

/** Callers that repeat a request until they are disposed of, and then hang up. */
export function keepCalling({ url, key }: Pick<Api, 'url' | 'key'>, calling: Calling): Answers & Disposable {
  const { callers, method = 'POST', path, bodies, pauseAfterRefusalMs = PAUSE_AFTER_REFUSAL_MS } = calling;
  const texts = bodies.map((body) => JSON.stringify(body));
  const api = new Api(url, key);
  const answers = new Answers();
  async function call(): Promise<void> {
    while (!api.closed) {
      const ending = await api.send(method, path, texts[answers.sent++ % texts.length] as string).then(
        ({ status }) => status,
        (): Ending => CUT_OFF,
      );
      if (api.closed) return;
      answers.note(ending);
      if (ending !== 200) await sleep(pauseAfterRefusalMs);
    }
  }
  for (let caller = 0; caller < callers; caller++) void call();
  return Object.assign(answers, { [Symbol.dispose]: () => api.close() });
}
