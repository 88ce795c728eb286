import { defineConfig } from 'vitest/config';
import { suite } from '../support/suite.ts';

export default defineConfig({
  test: {
    ...suite,
    include: ['test/sqs-clients/**/*.test.ts'],
    globalSetup: [...suite.globalSetup, 'test/sqs-clients/install.ts'],
    // Loading the service anew for every file would take longer than most of them do.
    isolate: false,
    // moto's tests mostly sleep, so one worker has them while another goes through the rest.
    maxWorkers: 2,
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
