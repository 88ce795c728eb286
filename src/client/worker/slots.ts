import type { Attempt } from './attempt.ts';
import type { WorkerSettings } from './options.ts';
import { Pace } from './pace.ts';

const CONCURRENCY_WITH_CAPACITY = 1000;
const LEAST_REPORTS_ALLOWED = 1000;

/** The jobs in hand, and the room that they leave. */
export class Slots {
  readonly running = new Set<Attempt>();
  /** Prefetched or claimed ahead, in the order of their claim. */
  readonly waiting = new Set<Attempt>();
  readonly pace: Pace;
  inUse = 0;
  /** Slots that claims in flight may fill. */
  asked = 0;
  /** Jobs that have ended, but whose report the service has not answered yet. */
  reporting = 0;
  readonly #concurrency: number;
  readonly #prefetch: number;
  readonly #capacity: number;

  constructor(settings: WorkerSettings) {
    const { concurrency, capacity, prefetch } = settings;
    this.pace = new Pace(settings);
    this.#concurrency = concurrency ?? (capacity === undefined ? 1 : CONCURRENCY_WITH_CAPACITY);
    this.#prefetch = prefetch ?? 0;
    this.#capacity = capacity ?? Infinity;
  }

  /** Ended jobs get no heartbeats, so their reports must not pile up behind quicker claims. */
  get isBehind(): boolean {
    return this.reporting >= Math.max(LEAST_REPORTS_ALLOWED, 2 * (this.#concurrency + this.#prefetch));
  }

  /** How many jobs a claim may ask for now. */
  get free(): number {
    if (this.inUse >= this.#capacity || this.isBehind) return 0;
    const places = this.#concurrency + this.#prefetch + this.pace.ahead;
    return places - this.running.size - this.waiting.size - this.asked;
  }

  take(attempt: Attempt): void {
    this.waiting.add(attempt);
    this.inUse += attempt.cost;
  }

  /** Moves the next waiting job to running, if there is room. */
  startNext(): Attempt | undefined {
    if (this.waiting.size === 0 || this.running.size >= this.#concurrency) return undefined;
    const attempt = this.waiting.values().next().value as Attempt;
    this.waiting.delete(attempt);
    this.running.add(attempt);
    return attempt;
  }

  giveUp(attempt: Attempt): void {
    const wasRunning = this.running.delete(attempt);
    if (wasRunning) this.pace.jobEnded();
    if (wasRunning || this.waiting.delete(attempt)) this.inUse -= attempt.cost;
  }
}
