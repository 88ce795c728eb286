import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

/** The product's modules that run inside the benchmark. Types come from the source, code from the build. */
interface Modules {
  'client/index': typeof import('../../../src/client/index.ts');
  'client/transport/node': typeof import('../../../src/client/transport/node.ts');
}

export function loadBuilt<Name extends keyof Modules>(dist: string, name: Name): Promise<Modules[Name]> {
  return import(pathToFileURL(join(dist, `${name}.js`)).href);
}
