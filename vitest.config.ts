import { defineConfig } from 'vitest/config';
import { suite } from './test/support/suite.ts';

export default defineConfig({
  test: {
    ...suite,
    // Loading the service anew for every file would take longer than the tests do.
    isolate: false,
    include: ['test/**/*.test.ts'],
    // Each of these has a configuration and an npm script of its own.
    exclude: [
      'test/browser/**',
      'test/sdks/**',
      'test/sqs-clients/**',
      'test/deployment/**',
      'test/kubernetes/**',
      'test/release/**',
      'test/upgrade/**',
      'test/availability/**',
    ],
  },
});
