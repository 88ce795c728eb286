import { cpSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { execute, folderOf, inRepository } from '../support/tools.ts';
import { pythonIn } from './language.ts';

const PYTHON = pythonIn(folderOf('python'));
const CONFIG = 'sdks/python/pyproject.toml';
const SOURCES = ['sdks/python', 'test/sdks/python', 'examples/polyglot/python'];

test('ruff finds nothing in the Python', async () => {
  for (const check of [['check'], ['format', '--check']]) {
    await execute([PYTHON, '-m', 'ruff', ...check, '--no-cache', `--config=${CONFIG}`, ...SOURCES]);
  }
});

test('mypy finds nothing in the Python', async () => {
  const cache = `--cache-dir=${join(folderOf('python'), 'mypy')}`;
  await execute([PYTHON, '-m', 'mypy', `--config-file=${CONFIG}`, cache, ...SOURCES]);
});

test('the committed Python client is what the generator writes', async () => {
  const [committed, fresh] = ['committed', 'fresh'].map((name) => join(folderOf('python'), name, 'client'));
  rmSync(committed, { recursive: true, force: true });
  mkdirSync(dirname(fresh), { recursive: true });
  cpSync(inRepository('sdks/python/src/leasehold/client'), committed, {
    recursive: true,
    filter: (path) => !path.endsWith('__pycache__'),
  });
  await execute([PYTHON, 'sdks/python/generate.py', fresh]);
  await expect(execute(['diff', '-ru', committed, fresh]), 'Run: npm run sdks -- python').resolves.toBe('');
});
