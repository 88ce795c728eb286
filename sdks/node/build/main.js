// Builds src/client into this package's dist/. Plain JavaScript, since it runs in a clone with nothing installed.
//
// Node gets one CommonJS copy however it is loaded, so that `instanceof` holds between `import` and `require`.
// Bundlers get ES modules for both, through the `module` condition.
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { makeContractPlain } from './plain-contract.js';
import { Workshop } from './workshop.js';

const PACKAGE = fileURLToPath(new URL('..', import.meta.url));
const REPOSITORY = join(PACKAGE, '../..');
const DIST = join(PACKAGE, 'dist');
const MANIFEST = JSON.parse(readFileSync(join(PACKAGE, 'package.json'), 'utf8'));
const ENTRIES = Object.values(MANIFEST.exports).filter((entry) => entry.import);

/** Lets `import` reach an entry point's CommonJS copy, and its types. */
function writeImportWrapper(entry) {
  const text = `export * from './${basename(entry.default)}';\n`;
  for (const path of [entry.import, typesOf(entry.import)]) writeFileSync(join(PACKAGE, path), text);
}

/** The types use `ErrorOptions`, which a project with an older `target` would not know. */
function referToErrorLibrary(entry) {
  const path = join(PACKAGE, typesOf(entry.default));
  writeFileSync(path, `/// <reference lib="es2022.error" />\n${readFileSync(path, 'utf8')}`);
}

function typesOf(path) {
  return path.replace(/\.(m?)js$/, '.d.$1ts');
}

rmSync(DIST, { recursive: true, force: true });
const workshop = new Workshop(REPOSITORY);
try {
  workshop.installTools();
  await makeContractPlain(workshop);
  workshop.compile('client', join(DIST, 'cjs'), 'commonjs', { verbatimModuleSyntax: false });
  workshop.compile('client', join(DIST, 'esm'), 'module', { declaration: false, noCheck: true });
  for (const entry of ENTRIES) {
    writeImportWrapper(entry);
    referToErrorLibrary(entry);
  }
  cpSync(join(REPOSITORY, 'LICENSE'), join(DIST, 'LICENSE'));
} finally {
  workshop.remove();
}
