import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startStack } from '../../support/index.ts';
import { CLONE, execute } from '../support/tools.ts';
import { ADMIN_KEY } from '../support/workers.ts';
import { MAVEN_ENV } from './jvm.ts';

test("the Java SDK's own tests pass", async () => {
  const { url } = await startStack({ adminKey: ADMIN_KEY });
  // Goals and not a phase, so that the client is not generated again.
  const goals = ['compiler:testCompile', 'surefire:test'];
  const env = { ...MAVEN_ENV, LEASEHOLD_URL: url, LEASEHOLD_KEY: ADMIN_KEY };
  const output = await execute(['mvn', '--batch-mode', '-Pchecks', ...goals], {
    cwd: join(CLONE, 'sdks/java'),
    env,
  });
  expect(output).toMatch(/Tests run: [1-9]\d*, Failures: 0, Errors: 0, Skipped: 0\n/);
});
