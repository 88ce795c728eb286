import { expect, test } from 'vitest';
import { execute, PYTHON } from './support/tools.ts';

const PYTHON_SOURCES = ['sdks/python', 'test/sdks/programs/python', 'examples/polyglot/python'];
const GO_MODULES = ['sdks/go', 'test/sdks/programs/go', 'examples/polyglot/go'];

const ruff = (...args) => [
  PYTHON,
  '-m',
  'ruff',
  ...args,
  '--no-cache',
  '--config=sdks/python/pyproject.toml',
];
const mypy = [
  PYTHON,
  '-m',
  'mypy',
  '--config-file=sdks/python/pyproject.toml',
  '--cache-dir=sdks/.mypy_cache',
];

const CHECKS = {
  'ruff check': [[...ruff('check'), ...PYTHON_SOURCES]],
  'ruff format': [[...ruff('format', '--check'), ...PYTHON_SOURCES]],
  mypy: PYTHON_SOURCES.map((folder) => [...mypy, folder]),
  'go vet': GO_MODULES.map((module) => ['go', '-C', module, 'vet', './...']),
  tsc: [['sdks/node_modules/.bin/tsc', '--project', 'test/sdks/programs/typescript']],
};

test.each(Object.keys(CHECKS))('%s finds nothing', async (name) => {
  for (const command of CHECKS[name]) await execute(command);
});

test('gofmt finds nothing', async () => {
  expect(await execute(['gofmt', '-l', ...GO_MODULES])).toBe('');
});
