import { defineConfig } from 'vitest/config';
import { suite } from '../support/suite.ts';

// Each run starts databases of its own, so the usual set-up is left out.
export default defineConfig({
  test: { root: suite.root, include: ['test/chaos/*.check.ts'], testTimeout: 600_000, maxConcurrency: 2 },
});
