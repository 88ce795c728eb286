import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execute, inRepository } from '../support/tools.ts';
import { ANYWHERE, IN_A_PROCESS } from './misdeeds.ts';

const LIST_TOOLS = `import sys, tomllib
groups = tomllib.load(open(sys.argv[1], "rb"))["dependency-groups"]
print(*groups["dev"], *groups["test"])`;

export const pythonIn = (folder) => join(folder, 'venv/bin/python');

/** Older versions of pip want a host in a URL that follows a package's name. */
export const urlOf = (clone) => `file://localhost${pathToFileURL(clone).pathname}`;

const program = (folder, name, ...args) => [
  pythonIn(folder),
  inRepository(`test/sdks/python/programs/${name}.py`),
  ...args,
];

export default {
  async install({ clone, folder }) {
    const pip = [pythonIn(folder), '-m', 'pip', 'install', '--quiet', '--disable-pip-version-check'];
    const sdk = `git+${urlOf(clone)}#subdirectory=sdks/python`;
    const project = join(clone, 'sdks/python/pyproject.toml');
    const stamp = join(folder, 'installed.toml');
    // The version stays the same from commit to commit, so pip would keep the one that it has.
    if (existsSync(stamp) && readFileSync(stamp).equals(readFileSync(project))) {
      return execute([...pip, '--force-reinstall', '--no-deps', sdk], { cwd: folder });
    }
    await execute(['python3', '-m', 'venv', '--clear', join(folder, 'venv')]);
    const tools = (await execute(['python3', '-c', LIST_TOOLS, project])).trim().split(' ');
    await execute([...pip, `leasehold[pydantic,tracing] @ ${sdk}`, ...tools], { cwd: folder });
    writeFileSync(stamp, readFileSync(project));
  },
  workers: ({ folder }) => ({
    Python: program(folder, 'worker', 'threads'),
    'async Python': program(folder, 'worker', 'async'),
    'Python in processes': program(folder, 'worker', 'processes'),
  }),
  receivers: ({ folder }) => ({
    'Python on WSGI': program(folder, 'receiver', 'wsgi'),
    'async Python on ASGI': program(folder, 'receiver', 'asgi'),
  }),
  producers: ({ folder }) => ({
    Python: program(folder, 'producer', 'threads'),
    'async Python': program(folder, 'producer', 'async'),
  }),
  roundTrips: ({ folder }) => ({ Python: program(folder, 'round_trip') }),
  handles: { Python: ['psycopg', 'SQLAlchemy'], 'async Python': ['psycopg', 'SQLAlchemy'] },
  misdeeds: {
    Python: ANYWHERE,
    'async Python': ANYWHERE,
    'Python in processes': { ...IN_A_PROCESS, ...ANYWHERE },
  },
};
