import { mkdirSync, rmSync } from 'node:fs';
import { cloneWorkTree } from '../../support/clone.ts';
import { LANGUAGES } from './languages.ts';
import { CLONE } from './tools.ts';

/** Installs each SDK the way that its users are told to. */
export default async function build() {
  rmSync(CLONE, { recursive: true, force: true });
  await cloneWorkTree(CLONE);
  const installs = LANGUAGES.map(({ install, folder }) => {
    mkdirSync(folder, { recursive: true });
    return install?.({ clone: CLONE, folder });
  });
  const failed = (await Promise.allSettled(installs)).find(({ status }) => status === 'rejected');
  if (failed) throw failed.reason;
}
