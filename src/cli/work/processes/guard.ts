import { spawn } from 'node:child_process';
import { extname } from 'node:path';
import type { Writable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import type { Origin } from './family.ts';

/** A line of the guard's input. */
export type Notice = { started: Origin } | { ended: number };

const PROGRAM = fileURLToPath(new URL(`guard-main${extname(import.meta.url)}`, import.meta.url));

/** A process beside the worker that ends the running commands if the worker dies, even by SIGKILL. */
export class Guard {
  readonly #running = new Set<Origin>();
  #input: Writable | undefined;

  /** Call it before a command starts. It replaces a guard that has died. */
  post(): void {
    if (this.#input) return;
    // In a session of its own, it outlives a SIGKILL to the worker's whole group.
    const guard = spawn(process.execPath, [...process.execArgv, PROGRAM], {
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    const forget = (): void => {
      this.#input = undefined;
    };
    guard.on('error', forget).on('exit', forget).unref();
    // A process that could not be started may have no pipe.
    this.#input = guard.stdin?.on('error', () => {});
    for (const started of this.#running) this.#tell({ started });
  }

  watch(started: Origin): void {
    this.#running.add(started);
    this.#tell({ started });
  }

  forget(origin: Origin): void {
    this.#running.delete(origin);
    this.#tell({ ended: origin.pid });
  }

  #tell(notice: Notice): void {
    this.#input?.write(`${JSON.stringify(notice)}\n`);
  }
}
