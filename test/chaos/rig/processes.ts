import { fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { until } from '../../support/until.ts';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** A process that is started again after each end. `launch` gives `{ child, ready }`. */
class Supervised {
  #options;
  #child;
  #closed;
  #expected = false;
  #retired = false;

  constructor(options) {
    this.#options = options;
  }

  /** Tries again, since an instance that starts while the database is away exits. */
  async start() {
    await until(() => this.#retired || this.#launch(), { timeoutMs: 120_000 });
  }

  async #launch() {
    const { name, launch, log, onDeath } = this.#options;
    const { child, ready } = launch();
    this.#child = child;
    this.#closed = once(child, 'close');
    this.#expected = false;
    for (const output of [child.stdout, child.stderr]) output.on('data', (text) => appendFileSync(log, text));
    const started = await Promise.race([ready.then(() => true), this.#closed.then(() => false)]);
    if (!started) throw new Error(`${name} did not start; see ${log}`);
    this.#closed.then(([code, signal]) => this.#expected || onDeath(`${name} ended with ${code ?? signal}`));
    return true;
  }

  signal(name) {
    this.#child.kill(name);
  }

  async end(signal) {
    this.#expected = true;
    this.#child?.kill(signal);
    await this.#closed;
  }

  retire() {
    this.#retired = true;
    return this.end('SIGKILL');
  }
}

/** `leasehold serve` from dist/, with nothing of the developer's environment. */
export function instanceProcess({ env, onListening, ...options }) {
  function launch() {
    const child = spawn(process.execPath, [here('../../../dist/cli/main.js'), 'serve'], { env });
    const ready = new Promise((resolve) =>
      child.stderr.on('data', (text) => {
        const url = String(text).match(/listening on (http:\S+),/)?.[1];
        if (url) resolve(onListening(url));
      }),
    );
    return { child, ready };
  }
  return new Supervised({ ...options, launch });
}

/** Each life of a worker has a name, and so a history, of its own. */
export function workerProcess({ brief, ...options }) {
  let lives = 0;
  function launch() {
    const argument = JSON.stringify({ ...brief, name: `${options.name}.${++lives}` });
    const child = fork(here('../load/worker.ts'), [argument], {
      cwd: here('.'),
      execArgv: ['--import', 'tsx'],
      silent: true,
    });
    return { child, ready: once(child, 'message') };
  }
  return new Supervised({ ...options, launch });
}
