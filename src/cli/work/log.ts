import type { Readable, Writable } from 'node:stream';

const MIB = 1024 * 1024;
/** With this much unread, commands wait for the reader. */
const WAIT_ABOVE = MIB;
/** With this much, their output is dropped. The worker's own lines have as much again. */
const DROP_ABOVE = 8 * MIB;
/** Roughly what a write that waits costs in memory besides its bytes. */
const WRITE_OVERHEAD = 256;
const PATIENCE_MS = 2000;

/** The worker's standard error. A reader that stalls or leaves costs lines, but neither memory nor jobs. */
export class Log {
  readonly #stream: Writable;
  readonly #paused = new Set<Readable>();
  #unread = 0;
  #droppedBytes = 0;
  #isStalled = false;
  #patience: NodeJS.Timeout | undefined;

  constructor(stream: Writable) {
    this.#stream = stream.on('error', () => {});
  }

  line(text: string): void {
    const escaped = text.replace(/\p{Cc}/gu, (c) => `\\x${c.charCodeAt(0).toString(16).padStart(2, '0')}`);
    this.#write(Buffer.from(`leasehold: ${escaped}\n`), 2 * DROP_ABOVE);
  }

  /** Passes on a command's standard error. `source` is paused while a reader that is only slow catches up. */
  relay(chunk: Buffer, source?: Readable): void {
    this.#write(chunk, DROP_ABOVE);
    if (!source || this.#isStalled || this.#unread <= WAIT_ABOVE) return;
    this.#paused.add(source.pause());
    this.#patience ??= setTimeout(() => this.#resume({ isStalled: true }), PATIENCE_MS);
  }

  #write(bytes: Buffer, limit: number): void {
    if (this.#unread > limit) {
      this.#droppedBytes += bytes.length;
      return;
    }
    const cost = bytes.length + WRITE_OVERHEAD;
    this.#unread += cost;
    this.#stream.write(bytes, () => {
      this.#unread -= cost;
      if (this.#unread === 0) this.#caughtUp();
    });
  }

  #caughtUp(): void {
    const dropped = this.#droppedBytes;
    this.#droppedBytes = 0;
    if (dropped > 0) {
      // The cut may have fallen inside a line.
      this.relay(Buffer.from('\n'));
      this.line(`${dropped} bytes of this log were dropped, because its reader fell behind`);
    }
    this.#resume({ isStalled: false });
  }

  #resume({ isStalled }: { isStalled: boolean }): void {
    this.#isStalled = isStalled;
    clearTimeout(this.#patience);
    this.#patience = undefined;
    for (const source of this.#paused) source.resume();
    this.#paused.clear();
  }
}
