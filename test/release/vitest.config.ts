import { defineConfig } from 'vitest/config';
import { suite } from '../support/suite.ts';

export default defineConfig({
  test: { ...suite, include: ['test/release/*.test.ts'], testTimeout: 600_000, hookTimeout: 600_000 },
});
