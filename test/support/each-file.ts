import { afterAll, vi } from 'vitest';
import { cleanUpFile } from './cleanup.ts';

// Registered before a file's own hooks, so it runs after them. The next file may share this process.
afterAll(async () => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  await cleanUpFile();
});
