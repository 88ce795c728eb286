import { defineConfig } from 'vitest/config';
import { suite } from '../support/suite.ts';

export default defineConfig({
  test: { ...suite, include: ['test/deployment/*.test.ts'], isolate: false, testTimeout: 300_000 },
});
