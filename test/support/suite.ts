import { fileURLToPath } from 'node:url';
import { PATIENT_WASM } from './wasm.ts';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** What every vitest configuration that uses this folder needs. */
export const suite = {
  root: here('../..'),
  globalSetup: [here('global-setup.ts')],
  setupFiles: [here('each-file.ts')],
  reporters: ['default', here('summary-reporter.ts')],
  execArgv: [PATIENT_WASM],
  // Generous, because they only bound a hang: no test asserts on speed.
  testTimeout: 60_000,
  hookTimeout: 60_000,
  // Tests mostly wait on the database, so even two cores are worth two workers.
  maxWorkers: '100%',
};
