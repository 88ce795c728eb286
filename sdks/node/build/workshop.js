import { execFileSync, execSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const TOOLS = ['typescript', 'typebox', '@types/node', '@opentelemetry/api'];
const COPIED = ['src/client', 'src/contract', 'tsconfig.json', 'package-lock.json'];
/** The npm that runs this script passes its own options on, such as --global or --omit. */
const INSTALL =
  'npm install --prefix . --global=false --dry-run=false --package-lock --package-lock-only=false ' +
  '--include=dev --include=optional --ignore-scripts --prefer-offline --no-audit --no-fund';

/** A temporary copy of the sources, with the few packages that building needs instead of all the service's. */
export class Workshop {
  #folder = mkdtempSync(join(tmpdir(), 'leasehold-client-'));
  // Standard output stays clean, for the name that `npm pack` prints.
  #commandOptions = { cwd: this.#folder, stdio: ['ignore', 2, 2] };

  constructor(repository) {
    for (const path of COPIED) cpSync(join(repository, path), this.path(path), { recursive: true });
  }

  path(...parts) {
    return join(this.#folder, ...parts);
  }

  /** npm takes their versions and checksums from the service's lock file, and ignores the rest of it. */
  installTools() {
    const { packages } = JSON.parse(readFileSync(this.path('package-lock.json'), 'utf8'));
    const versions = TOOLS.map((name) => [name, packages[`node_modules/${name}`].version]);
    writeJson(this.path('package.json'), { dependencies: Object.fromEntries(versions) });
    execSync(INSTALL, this.#commandOptions);
  }

  /** Compiles a folder of src/, and what it imports. `type` is the field of package.json. */
  compile(folder, outDir, type, compilerOptions) {
    writeJson(this.path('src/package.json'), { type });
    writeJson(this.path('build.json'), {
      extends: './tsconfig.json',
      include: [`src/${folder}`],
      compilerOptions: { outDir, noEmitOnError: true, ...compilerOptions },
    });
    const tsc = this.path('node_modules/typescript/bin/tsc');
    execFileSync(process.execPath, [tsc, '--project', 'build.json'], this.#commandOptions);
    writeJson(join(outDir, 'package.json'), { type, sideEffects: false });
  }

  remove() {
    rmSync(this.#folder, { recursive: true, force: true });
  }
}

function writeJson(path, value) {
  writeFileSync(path, `${JSON.stringify(value)}\n`);
}
