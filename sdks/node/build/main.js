// Builds src/client into this package's dist/. Plain JavaScript, since it runs in a clone with nothing installed.
//
// Node gets one CommonJS copy however it is loaded, so that `instanceof` holds between `import` and `require`.
// Bundlers get ES modules for both, through the `module` condition.
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { makeContractPlain } from './plain-contract.js';
import { Workshop } from './workshop.js';

const PACKAGE = fileURLToPath(new URL('..', import.meta.url));
const REPOSITORY = join(PACKAGE, '../..');
const DIST = join(PACKAGE, 'dist');

function writeImportWrappers() {
  const { exports } = JSON.parse(readFileSync(join(PACKAGE, 'package.json'), 'utf8'));
  for (const entry of Object.values(exports).filter((entry) => entry.import)) {
    const wrapper = join(PACKAGE, entry.import);
    for (const path of [wrapper, wrapper.replace(/mjs$/, 'd.mts')]) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, `export * from './${basename(entry.default)}';\n`);
    }
  }
}

rmSync(DIST, { recursive: true, force: true });
const workshop = new Workshop(REPOSITORY);
try {
  workshop.installTools();
  await makeContractPlain(workshop);
  workshop.compile('client', join(DIST, 'cjs'), 'commonjs', { verbatimModuleSyntax: false });
  workshop.compile('client', join(DIST, 'esm'), 'module', { declaration: false, noCheck: true });
  writeImportWrappers();
  cpSync(join(REPOSITORY, 'LICENSE'), join(DIST, 'LICENSE'));
} finally {
  workshop.remove();
}
