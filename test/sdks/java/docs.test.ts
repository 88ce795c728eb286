import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startStack, temporaryFolder } from '../../support/index.ts';
import { codeBlocks } from '../support/docs.ts';
import { execute, inRepository } from '../support/tools.ts';
import { ADMIN_KEY } from '../support/workers.ts';
import { classPath, javac, maven, QUICK_START } from './jvm.ts';

// The first block is the install command, which language.ts has run.
const [, dependency, quickStart] = codeBlocks('docs/java.md', 'Quick start').map(({ text }) => text);

async function service() {
  const { url } = await startStack({ adminKey: ADMIN_KEY });
  return { env: { LEASEHOLD_URL: url, LEASEHOLD_KEY: ADMIN_KEY } };
}

test('the Java quick start runs as written, without OpenTelemetry or a driver', async () => {
  const project = temporaryFolder();
  const pom = readFileSync(inRepository('test/sdks/java/programs/pom.xml'), 'utf8');
  writeFileSync(join(project, 'pom.xml'), pom.replace(/<dependency>.*<\/dependency>/s, dependency));
  writeFileSync(join(project, 'QuickStart.java'), quickStart);
  await maven(project, 'compiler:compile', 'dependency:copy-dependencies');

  const path = classPath(join(project, 'target/classes'), join(project, 'target/dependency/*'));
  const printed = await execute(['java', ...QUICK_START, ...path, 'QuickStart'], await service());
  expect(printed).toBe('Sent[to=ada@example.com]\n');
});

// With those of the generated client, which shows that no name is in both.
const PACKAGES = [
  ...['leasehold', 'leasehold.api', 'leasehold.model'],
  ...['leasehold.sdk', 'leasehold.sdk.push', 'leasehold.sdk.testing', 'leasehold.sdk.tracing'],
  ...['java.net', 'java.time', 'java.util', 'java.util.concurrent', 'java.util.function'],
  ...['com.fasterxml.jackson.core.type', 'com.sun.net.httpserver'],
];

test('the other Java examples run', async () => {
  const examples = codeBlocks('docs/java.md', 'Java')
    .filter(({ language, text }) => language === 'java' && text !== quickStart)
    // The shared tests have those that need a database or a port, so here they are only compiled.
    .map(({ text }) => `${/connection|HttpServer/.test(text) ? 'if (connection != null) ' : ''}{\n${text}}`);
  const folder = temporaryFolder();
  writeFileSync(join(folder, 'QuickStart.java'), quickStart);
  writeFileSync(
    join(folder, 'Examples.java'),
    `${PACKAGES.map((name) => `import ${name}.*;`).join('\n')}
    class Examples extends QuickStart {
      static Leasehold client = Leasehold.create();
      static java.sql.Connection connection;
      static void run() throws Exception { ${examples.join('\n')} }
    }
    class Main {
      public static void main(String[] args) throws Exception { Examples.run(); }
    }`,
  );
  await javac(folder, join(folder, 'QuickStart.java'), join(folder, 'Examples.java'));
  await execute(['java', '-ea', ...QUICK_START, ...classPath(folder), 'Main'], await service());
});

test('the Java program of the first release builds and runs unchanged', async () => {
  const folder = temporaryFolder();
  const source = join(folder, 'RoundTrip.java');
  writeFileSync(source, await execute(['git', 'show', 'c1242d2:test/sdks/programs/java/RoundTrip.java']));
  const printed = await execute(['java', ...QUICK_START, ...classPath(folder), source], await service());
  expect(JSON.parse(printed)).toMatchObject({ state: 'completed', result: { sent: true } });
});
