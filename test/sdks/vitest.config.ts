import { defineConfig } from 'vitest/config';
import { suite } from '../support/suite.ts';
import { CHOSEN } from './support/tools.ts';

const folders = CHOSEN.includes('typescript') ? [...CHOSEN, 'package'] : CHOSEN;
const isNarrowed = process.env.SDKS !== undefined;

export default defineConfig({
  test: {
    ...suite,
    include: ['test/sdks/*.test.ts', ...folders.map((folder) => `test/sdks/${folder}/*.test.ts`)],
    // A shared file may have nothing for the chosen SDKs.
    passWithNoTests: isNarrowed,
    globalSetup: [...suite.globalSetup, 'test/sdks/support/build.ts'],
    // Loading the service anew for every file would take longer than many of them do.
    isolate: false,
    // These tests mostly wait for heartbeats.
    maxWorkers: isNarrowed ? 2 : 4,
    // Some tests install and compile, which on a new machine takes minutes.
    testTimeout: 600_000,
  },
});
