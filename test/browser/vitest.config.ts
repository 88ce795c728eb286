import { defineConfig } from 'vitest/config';
import { suite } from '../support/suite.ts';

export default defineConfig({
  test: { ...suite, include: ['test/browser/*.test.ts'], testTimeout: 300_000, hookTimeout: 600_000 },
});
