import { defineConfig } from 'vitest/config';
import { suite } from '../support/suite.ts';

export default defineConfig({
  test: {
    ...suite,
    include: ['test/sdks/*.test.ts'],
    globalSetup: [...suite.globalSetup, 'test/sdks/support/build.ts'],
    // These tests mostly wait for heartbeats.
    maxWorkers: 3,
    // The first test of a file also loads the service, while the linters run beside it.
    testTimeout: 180_000,
  },
});
