import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { SETTINGS } from '../../src/cli/config.ts';
import { apiAt } from './api.ts';
import { cleanUp } from './cleanup.ts';
import { LEASEHOLD } from './program.ts';
import { run } from './run.ts';
import { until } from './until.ts';
import { PATIENT_WASM_ENV } from './wasm.ts';

/** The developer's own settings, above all DATABASE_URL, must never reach a test's process. */
const UNSET = Object.fromEntries(
  [
    ...Object.values(SETTINGS).map(({ env }) => env),
    'LEASEHOLD_URL',
    'LEASEHOLD_KEY',
    // With this, Node reads every root certificate as it starts, which triples the cost of a start.
    'NODE_EXTRA_CA_CERTS',
    ...Object.keys(process.env).filter((name) => name.startsWith('OTEL_')),
  ].map((name) => [name, undefined]),
);

/** Runs `leasehold …` as a real process, which is killed afterwards if it is still there. */
export function spawnLeasehold(args, { env = {}, cwd = undefined, command = LEASEHOLD } = {}) {
  const wasm = env.LEASEHOLD_DATA_DIR && PATIENT_WASM_ENV;
  const child = spawn(command[0], [...command.slice(1), ...args], {
    cwd,
    env: { ...process.env, ...UNSET, LEASEHOLD_MIGRATIONS: run.migrations, ...wasm, ...env },
  });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  /** Gives `{ code, signal, stdout, stderr }`. */
  const exited = once(child, 'close').then(([code, signal]) => ({ code, signal, ...output }));
  const kill = (signal) => {
    child.kill(signal);
    return exited;
  };
  cleanUp(() => kill('SIGKILL'));
  return { child, output, exited, kill };
}

/** Runs `leasehold serve` on a free port, and resolves when it listens. `env` names its database. */
export async function spawnServe(env, { args = ['serve'], timeoutMs = 180_000, ...options } = {}) {
  const wasm = !env.DATABASE_URL && PATIENT_WASM_ENV;
  const serving = spawnLeasehold(args, { ...options, env: { PORT: '0', ...wasm, ...env } });
  const address = () => serving.output.stderr.match(/listening on (http:\S+),/)?.[1];
  const gone = () => serving.child.exitCode !== null || serving.child.signalCode !== null;
  await until(() => address() || gone(), { timeoutMs });
  const url = address();
  if (!url) throw new Error(`leasehold serve ended: ${(await serving.exited).stderr}`);
  return { ...serving, url, api: apiAt(url, env.LEASEHOLD_ADMIN_KEY) };
}
