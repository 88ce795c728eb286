import { test } from 'vitest';
import { execute } from '../support/tools.ts';

// The install has compiled programs/, whose types.ts holds what a task's types must infer and refuse.
test('the round trip fits the generated types', async () => {
  await execute(['sdks/node_modules/.bin/tsc', '--project', 'test/sdks/typescript/generated']);
});
