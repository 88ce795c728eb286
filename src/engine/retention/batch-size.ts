/** A distant database makes every batch look slow, so only a failure takes it below this. */
const SMALLEST = 10;
const LARGEST = 5000;
const FIRST = 500;
/** Short enough that the locks and the core are never held for long. */
const TARGET_MS = 40;

/** Finds the number of jobs that can be deleted in a short time, whatever their size and the load. */
export class BatchSize {
  #size = FIRST;

  get current(): number {
    return this.#size;
  }

  /** Only a full batch says anything about a larger one. */
  took(ms: number, { full }: { full: boolean }): void {
    if (ms > TARGET_MS) this.#scale(Math.max(TARGET_MS / ms, 0.5));
    else if (full) this.#scale(Math.min(TARGET_MS / ms, 2));
  }

  failed(): void {
    this.#size = Math.ceil(this.#size / 10);
  }

  #scale(factor: number): void {
    const smallest = Math.min(2 * this.#size, SMALLEST);
    this.#size = Math.min(Math.max(Math.round(this.#size * factor), smallest), LARGEST);
  }
}
