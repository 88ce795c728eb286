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
    this.#scale(0.1);
  }

  #scale(factor: number): void {
    this.#size = Math.min(Math.max(Math.round(this.#size * factor), SMALLEST), LARGEST);
  }
}
