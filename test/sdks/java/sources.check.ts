import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { CLONE, folderOf } from '../support/tools.ts';
import { javac, maven } from './jvm.ts';

const SDK = join(CLONE, 'sdks/java');

test('the hand-written Java has no warnings', async () => {
  const folder = join(SDK, 'src/main/java');
  const sources = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.java'));
  const flags = ['-Xlint:all', '-Xdoclint:all,-missing', '-Werror'];
  const classes = join(folderOf('java'), 'linted');
  mkdirSync(classes, { recursive: true });
  await javac(classes, ...flags, ...sources.map((name) => join(folder, name)));
});

test('the Java SDK and its test programs are formatted', async () => {
  await maven(SDK, '-Pchecks', 'spotless:check');
  await maven(join(CLONE, 'test/sdks/java/programs'), 'spotless:check');
});
