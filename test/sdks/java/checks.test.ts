import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startStack, temporaryFolder } from '../../support/index.ts';
import { CLONE, execute } from '../support/tools.ts';
import { ADMIN_KEY } from '../support/workers.ts';
import { javac, MAVEN_ENV, maven } from './jvm.ts';

const SDK = join(CLONE, 'sdks/java');

test('the hand-written Java has no warnings', async () => {
  const folder = join(SDK, 'src/main/java');
  const sources = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.java'));
  const flags = ['-Xlint:all', '-Xdoclint:all,-missing', '-Werror'];
  await javac(temporaryFolder(), ...flags, ...sources.map((name) => join(folder, name)));
});

test('the Java test programs are formatted', async () => {
  await maven(join(CLONE, 'test/sdks/java/programs'), 'spotless:check');
});

test('the Java SDK is formatted, and its JUnit tests pass', async () => {
  const { url } = await startStack({ adminKey: ADMIN_KEY });
  // Goals and not a phase, so that the client is not generated again.
  const goals = ['spotless:check', 'compiler:testCompile', 'surefire:test'];
  const env = { ...MAVEN_ENV, LEASEHOLD_URL: url, LEASEHOLD_KEY: ADMIN_KEY };
  const output = await execute(['mvn', '--batch-mode', '-Pchecks', ...goals], { cwd: SDK, env });
  expect(output).toMatch(/Tests run: [1-9]\d*, Failures: 0, Errors: 0, Skipped: 0\n/);
});
