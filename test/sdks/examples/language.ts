import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { installPackage } from '../package/install.ts';
import { execute, folderOf, inRepository } from '../support/tools.ts';
import { writeManifest } from '../typescript/project.ts';

export const PYTHON = join(folderOf('examples'), 'venv/bin/python');

/** The benchmark's packages are here only so that its types can be checked. */
export const PYTHON_PROJECTS = ['examples/traced-checkout/shop', 'bench/python'];

const pinned = readFileSync(inRepository('sdks/python/pyproject.toml'), 'utf8');
const LINTERS = pinned.match(/(mypy|ruff)==[\d.]+/g);

export default {
  /** As the examples' pages say, but for where the results go. */
  async install({ clone, folder }) {
    const inClone = (...command) => execute(command, { cwd: clone });
    await inClone('python3', '-m', 'venv', join(folder, 'venv'));
    const requirements = PYTHON_PROJECTS.flatMap((path) => ['-r', `${path}/requirements.txt`]);
    await inClone(PYTHON, '-m', 'pip', 'install', '--quiet', './sdks/python', ...requirements, ...LINTERS);
    await inClone('go', '-C', 'examples/traced-checkout/charger', 'build', '-o', join(folder, 'charger'));
    await inClone('go', '-C', 'examples/polyglot/go', 'build', '-o', join(folder, 'polyglot'));

    for (const old of ['node_modules', 'package-lock.json'])
      rmSync(join(folder, old), { recursive: true, force: true });
    writeManifest(folder, ['zod']);
    await installPackage({ clone, project: folder });
  },
};
