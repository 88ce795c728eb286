import { defineConfig } from 'vitest/config';
import { CHOSEN, inRepository } from './support/tools.ts';

// These need no service, and nothing in them depends on time, so CI runs them beside its other steps.
export default defineConfig({
  test: {
    root: inRepository(''),
    include: CHOSEN.map((folder) => `test/sdks/${folder}/*.check.ts`),
    globalSetup: ['test/sdks/support/build.ts'],
    testTimeout: 0,
    maxWorkers: 2,
  },
});
