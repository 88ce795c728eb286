import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cloneWorkTree } from '../../support/clone.ts';
import { LANGUAGES } from './languages.ts';
import { CLONE } from './tools.ts';

/** Installs each SDK the way that its users are told to. Runs that have the same SDKS_INSTALL share one install. */
export default async function build() {
  const { SDKS_INSTALL } = process.env;
  const stamp = SDKS_INSTALL && join(CLONE, '.git', `installed-${SDKS_INSTALL}`);
  if (stamp && existsSync(stamp)) return;

  rmSync(CLONE, { recursive: true, force: true });
  await cloneWorkTree(CLONE);
  const installs = LANGUAGES.map(({ install, folder }) => {
    mkdirSync(folder, { recursive: true });
    return install?.({ clone: CLONE, folder });
  });
  const failed = (await Promise.allSettled(installs)).find(({ status }) => status === 'rejected');
  if (failed) throw failed.reason;
  if (stamp) writeFileSync(stamp, '');
}
