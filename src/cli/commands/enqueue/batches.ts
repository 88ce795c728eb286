import type { Line } from './lines.ts';

/** At three bytes a character, this stays under the service's limit for a request. */
const MOST_CHARACTERS = 8 * 1024 * 1024;
const LULL_MS = 1000;

/**
 * Gathers lines into batches. From a `live` source, such as `tail -f`, a batch goes a second after its first
 * line even if it is short. An abort rejects at once, even while a read is pending.
 */
export async function* batchesOf(
  lines: AsyncIterator<Line>,
  { size, live, signal }: { size: number; live: boolean; signal: AbortSignal },
): AsyncGenerator<Line[]> {
  let batch: Line[] = [];
  let characters = 0;
  let overdue = false;
  let timer: NodeJS.Timeout | undefined;
  let wake = (): void => {};
  signal.addEventListener('abort', () => wake());

  function take(): Line[] {
    const taken = batch;
    clearTimeout(timer);
    [batch, characters, overdue] = [[], 0, false];
    return taken;
  }

  try {
    for (let next = lines.next(); ; ) {
      const read = await new Promise<IteratorResult<Line> | undefined>((resolve, reject) => {
        wake = () => resolve(undefined);
        next.then(resolve, reject);
        if (signal.aborted) wake();
      });
      signal.throwIfAborted();
      if (read?.done) break;
      if (read) {
        if (batch.length > 0 && characters + read.value.text.length > MOST_CHARACTERS) yield take();
        characters += read.value.text.length;
        if (batch.push(read.value) === 1 && live) {
          timer = setTimeout(() => {
            overdue = true;
            wake();
          }, LULL_MS);
        }
      }
      if (batch.length === size || overdue) yield take();
      if (read) next = lines.next();
    }
    if (batch.length > 0) yield take();
  } finally {
    clearTimeout(timer);
  }
}
