import { join } from 'node:path';
import { test } from 'vitest';
import { execute, folderOf } from '../support/tools.ts';
import { PYTHON, PYTHON_PROJECTS } from './language.ts';

const CONFIG = 'sdks/python/pyproject.toml';

test('ruff and mypy find nothing in the Python of the example and the benchmark', async () => {
  for (const check of [['check'], ['format', '--check']]) {
    const ruff = [PYTHON, '-m', 'ruff', ...check, '--no-cache', `--config=${CONFIG}`];
    await execute([...ruff, ...PYTHON_PROJECTS, 'test/sdks/examples', 'test/sqs-clients']);
  }
  const cache = `--cache-dir=${join(folderOf('examples'), 'mypy')}`;
  await execute([PYTHON, '-m', 'mypy', `--config-file=${CONFIG}`, cache, ...PYTHON_PROJECTS]);
});
