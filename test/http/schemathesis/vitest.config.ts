import { defineConfig } from 'vitest/config';
import { suite } from '../../support/suite.ts';

export default defineConfig({
  test: { ...suite, include: ['test/http/schemathesis/*.check.ts'], testTimeout: 1_800_000 },
});
